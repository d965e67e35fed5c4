@NullMarked
package org.tiercel.app.backup;

import org.jspecify.annotations.NullMarked;
