@NullMarked
package org.tiercel.drill;

import org.jspecify.annotations.NullMarked;
