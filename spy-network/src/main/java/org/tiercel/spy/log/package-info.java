@NullMarked
package org.tiercel.spy.log;

import org.jspecify.annotations.NullMarked;
