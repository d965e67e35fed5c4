@NullMarked
package org.tiercel.spy.orders;

import org.jspecify.annotations.NullMarked;
