@NullMarked
package org.tiercel.spy.watch;

import org.jspecify.annotations.NullMarked;
