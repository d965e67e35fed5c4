@NullMarked
package org.tiercel.core.spy;

import org.jspecify.annotations.NullMarked;
