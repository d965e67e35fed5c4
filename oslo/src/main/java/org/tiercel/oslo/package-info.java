@NullMarked
package org.tiercel.oslo;

import org.jspecify.annotations.NullMarked;
