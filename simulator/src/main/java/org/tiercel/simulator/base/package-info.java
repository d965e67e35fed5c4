@NullMarked
package org.tiercel.simulator.base;

import org.jspecify.annotations.NullMarked;
