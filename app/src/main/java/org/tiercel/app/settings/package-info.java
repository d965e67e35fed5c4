@NullMarked
package org.tiercel.app.settings;

import org.jspecify.annotations.NullMarked;
