@NullMarked
package org.tiercel.simulator.nova;

import org.jspecify.annotations.NullMarked;
