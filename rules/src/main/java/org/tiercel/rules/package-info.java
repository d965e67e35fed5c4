@NullMarked
package org.tiercel.rules;

import org.jspecify.annotations.NullMarked;
