@NullMarked
package org.tiercel.drill.wire;

import org.jspecify.annotations.NullMarked;
