@NullMarked
package org.tiercel.app.timeouts;

import org.jspecify.annotations.NullMarked;
