@NullMarked
package org.tiercel.streams;

import org.jspecify.annotations.NullMarked;
