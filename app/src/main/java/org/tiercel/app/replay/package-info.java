@NullMarked
package org.tiercel.app.replay;

import org.jspecify.annotations.NullMarked;
