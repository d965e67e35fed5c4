@NullMarked
package org.tiercel.app.spot;

import org.jspecify.annotations.NullMarked;
