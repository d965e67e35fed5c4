@NullMarked
package org.tiercel.rules.audit;

import org.jspecify.annotations.NullMarked;
