@NullMarked
package org.tiercel.core.cloud;

import org.jspecify.annotations.NullMarked;
