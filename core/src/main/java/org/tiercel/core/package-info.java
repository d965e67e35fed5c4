@NullMarked
package org.tiercel.core;

import org.jspecify.annotations.NullMarked;
