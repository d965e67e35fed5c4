package org.tiercel.rules;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Finding;

/**
 * The state of the inquiry into a server's current request.
 *
 * @param place the request and its position: the case closes when either changes
 * @param suspected what the evidence points to, until a second look confirms it
 * @param askedAt when the API was last asked
 */
record Case(
        String place,
        Finding.@Nullable Reason suspected,
        Instant suspectedAt,
        @Nullable Instant askedAt) {
    Case suspecting(Finding.@Nullable Reason reason, Instant now) {
        return reason == suspected ? this : new Case(place, reason, now, askedAt);
    }

    Case asked(Instant now) {
        return new Case(place, suspected, suspectedAt, now);
    }
}
