@NullMarked
package org.tiercel.fakes;

import org.jspecify.annotations.NullMarked;
