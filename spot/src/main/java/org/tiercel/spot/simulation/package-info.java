@NullMarked
package org.tiercel.spot.simulation;

import org.jspecify.annotations.NullMarked;
