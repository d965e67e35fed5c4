@NullMarked
package org.tiercel.app.preflight;

import org.jspecify.annotations.NullMarked;
