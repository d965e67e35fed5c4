@NullMarked
package org.tiercel.simulator.broker;

import org.jspecify.annotations.NullMarked;
