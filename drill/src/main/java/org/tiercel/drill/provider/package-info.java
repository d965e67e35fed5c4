@NullMarked
package org.tiercel.drill.provider;

import org.jspecify.annotations.NullMarked;
