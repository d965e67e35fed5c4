@NullMarked
package org.tiercel.drill.score;

import org.jspecify.annotations.NullMarked;
