@NullMarked
package org.tiercel.drill.trial;

import org.jspecify.annotations.NullMarked;
