@NullMarked
package org.tiercel.app;

import org.jspecify.annotations.NullMarked;
