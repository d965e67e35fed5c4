@NullMarked
package org.tiercel.stacks.software;

import org.jspecify.annotations.NullMarked;
