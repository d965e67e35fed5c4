@NullMarked
package org.tiercel.spy;

import org.jspecify.annotations.NullMarked;
