@NullMarked
package org.tiercel.app.check;

import org.jspecify.annotations.NullMarked;
