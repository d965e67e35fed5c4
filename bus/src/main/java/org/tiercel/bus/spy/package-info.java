@NullMarked
package org.tiercel.bus.spy;

import org.jspecify.annotations.NullMarked;
