@NullMarked
package org.tiercel.spot.history;

import org.jspecify.annotations.NullMarked;
