@NullMarked
package org.tiercel.stacks.placement;

import org.jspecify.annotations.NullMarked;
