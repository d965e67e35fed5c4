@NullMarked
package org.tiercel.core.spot;

import org.jspecify.annotations.NullMarked;
