package org.tiercel.spot;

import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.spot.Amounts;

/**
 * What is known of a server that has a bid, or has just had one.
 *
 * @param hostLost whether Nova calls its compute down
 * @param since when it was first seen to owe what it does
 * @param turn grows by one with each change of what it owes, and by more where one may have gone unseen
 * @param sureUpTo it had not changed before then; null where Nova has not vouched for it for too long
 */
record Sighting(
        Listed server,
        Bid bid,
        boolean hostLost,
        Instant since,
        int turn,
        @Nullable Instant sureUpTo) {
    /** The bid by which it is metered, if it is. */
    @Nullable
    BigDecimal paying() {
        return server.runs() && !hostLost ? bid.amount() : null;
    }

    /** The same server, as it was seen at a later time. */
    Sighting then(Listed row, Bid asked, boolean lost, Instant at) {
        var next = new Sighting(row, asked, lost, at, turn + 1, at);
        return Amounts.same(paying(), next.paying()) && server.flavor().equals(row.flavor())
                ? new Sighting(row, asked, lost, since, turn, at)
                : next;
    }

    /** After a time in which it could not be read. */
    Sighting afterABlank(Instant at) {
        return new Sighting(server, bid, hostLost, at, turn + 2, sureUpTo);
    }

    boolean isSure() {
        return sureUpTo != null;
    }

    Sighting doubted() {
        return new Sighting(server, bid, hostLost, since, turn, null);
    }
}
