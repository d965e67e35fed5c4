@NullMarked
package org.tiercel.spot.prices;

import org.jspecify.annotations.NullMarked;
