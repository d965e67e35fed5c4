@NullMarked
package org.tiercel.alerts;

import org.jspecify.annotations.NullMarked;
