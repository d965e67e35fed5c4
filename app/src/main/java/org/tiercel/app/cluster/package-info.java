@NullMarked
package org.tiercel.app.cluster;

import org.jspecify.annotations.NullMarked;
