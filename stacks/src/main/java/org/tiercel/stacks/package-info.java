@NullMarked
package org.tiercel.stacks;

import org.jspecify.annotations.NullMarked;
