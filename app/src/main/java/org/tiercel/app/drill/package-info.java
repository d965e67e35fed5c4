@NullMarked
package org.tiercel.app.drill;

import org.jspecify.annotations.NullMarked;
