@NullMarked
package org.tiercel.core.audit;

import org.jspecify.annotations.NullMarked;
