@NullMarked
package org.tiercel.spy.link;

import org.jspecify.annotations.NullMarked;
