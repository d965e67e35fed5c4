@NullMarked
package org.tiercel.web;

import org.jspecify.annotations.NullMarked;
