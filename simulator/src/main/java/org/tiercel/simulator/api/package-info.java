@NullMarked
package org.tiercel.simulator.api;

import org.jspecify.annotations.NullMarked;
