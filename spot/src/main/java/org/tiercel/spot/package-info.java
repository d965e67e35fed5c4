@NullMarked
package org.tiercel.spot;

import org.jspecify.annotations.NullMarked;
