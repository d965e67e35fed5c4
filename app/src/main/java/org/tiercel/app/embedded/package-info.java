@NullMarked
package org.tiercel.app.embedded;

import org.jspecify.annotations.NullMarked;
