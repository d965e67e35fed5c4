@NullMarked
package org.tiercel.stacks.drivers;

import org.jspecify.annotations.NullMarked;
