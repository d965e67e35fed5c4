@NullMarked
package org.tiercel.app.spy;

import org.jspecify.annotations.NullMarked;
