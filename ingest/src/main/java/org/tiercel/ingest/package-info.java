@NullMarked
package org.tiercel.ingest;

import org.jspecify.annotations.NullMarked;
