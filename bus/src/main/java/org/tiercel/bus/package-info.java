@NullMarked
package org.tiercel.bus;

import org.jspecify.annotations.NullMarked;
