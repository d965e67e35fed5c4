@NullMarked
package org.tiercel.stacks.template;

import org.jspecify.annotations.NullMarked;
