@NullMarked
package org.tiercel.rules.timeouts;

import org.jspecify.annotations.NullMarked;
