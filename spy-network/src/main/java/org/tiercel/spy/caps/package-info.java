@NullMarked
package org.tiercel.spy.caps;

import org.jspecify.annotations.NullMarked;
