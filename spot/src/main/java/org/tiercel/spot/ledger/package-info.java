@NullMarked
package org.tiercel.spot.ledger;

import org.jspecify.annotations.NullMarked;
