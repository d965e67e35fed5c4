package org.tiercel.spot;

import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.spot.Amounts;

/**
 * What is known of a server that has a bid, or has just had one.
 *
 * @param since when it was first seen to owe what it does
 * @param sureUpTo it had not changed before then; null where Nova has not vouched for it for too long
 */
record Sighting(
        Listed server, Bid bid, Instant since, @Nullable Instant sureUpTo) {

    /** The bid by which it is metered, if it is. */
    @Nullable
    BigDecimal paying() {
        return server.runs() && !server.hostLost() ? bid.amount() : null;
    }

    boolean owesAsMuchAs(Sighting other) {
        return Amounts.same(paying(), other.paying()) && server.flavor().equals(other.server.flavor());
    }

    boolean isSure() {
        return sureUpTo != null;
    }

    Sighting vouched(@Nullable Instant upTo) {
        return new Sighting(server, bid, since, upTo);
    }
}
