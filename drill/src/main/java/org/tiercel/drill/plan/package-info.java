@NullMarked
package org.tiercel.drill.plan;

import org.jspecify.annotations.NullMarked;
