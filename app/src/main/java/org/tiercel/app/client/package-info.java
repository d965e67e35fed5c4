@NullMarked
package org.tiercel.app.client;

import org.jspecify.annotations.NullMarked;
