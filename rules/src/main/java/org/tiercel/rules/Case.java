package org.tiercel.rules;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Finding;

/**
 * The state of the inquiry into the current request of a server or a volume.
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
    /**
     * What is suspected, unless the open finding says as much. Being slow is no news of a request that has a finding
     * already, nor is the cloud's word on an owner known to be dead.
     */
    static Finding.@Nullable Reason news(Finding.@Nullable Reason suspected, Finding.@Nullable Reason reported) {
        boolean saysLess = (suspected == Finding.Reason.OVERDUE && reported != null)
                || (suspected == Finding.Reason.OWNER_DOWN && RequestRules.isCertain(reported));
        return suspected == reported || saysLess ? null : suspected;
    }

    Case suspecting(Finding.@Nullable Reason reason, Instant now) {
        return reason == suspected ? this : new Case(place, reason, now, askedAt);
    }

    Case asked(Instant now) {
        return new Case(place, suspected, suspectedAt, now);
    }
}
