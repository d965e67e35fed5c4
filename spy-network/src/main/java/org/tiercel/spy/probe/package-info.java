@NullMarked
package org.tiercel.spy.probe;

import org.jspecify.annotations.NullMarked;
