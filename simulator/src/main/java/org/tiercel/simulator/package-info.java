@NullMarked
package org.tiercel.simulator;

import org.jspecify.annotations.NullMarked;
