@NullMarked
package org.tiercel.reconciler;

import org.jspecify.annotations.NullMarked;
