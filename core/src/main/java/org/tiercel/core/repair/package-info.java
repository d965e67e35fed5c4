@NullMarked
package org.tiercel.core.repair;

import org.jspecify.annotations.NullMarked;
