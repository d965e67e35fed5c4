@NullMarked
package org.tiercel.core.stack;

import org.jspecify.annotations.NullMarked;
