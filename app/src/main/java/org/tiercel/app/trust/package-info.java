@NullMarked
package org.tiercel.app.trust;

import org.jspecify.annotations.NullMarked;
