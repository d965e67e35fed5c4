@NullMarked
package org.tiercel.app.demo;

import org.jspecify.annotations.NullMarked;
