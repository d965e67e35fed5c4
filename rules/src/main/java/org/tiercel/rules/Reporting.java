package org.tiercel.rules;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.ServiceId;

/** What the computes' reports show of the whole cloud at one tick. It reads them once, and only if it is asked. */
final class Reporting {
    private record Summary(boolean allHeard, Instant servedAt) {}

    private final Ledger ledger;
    private @Nullable Summary summary;

    Reporting(Ledger ledger) {
        this.ledger = ledger;
    }

    /** A compute in service that was never heard may be on a bus that Tiercel does not tap, with the casts to it. */
    boolean areAllHeard() {
        return summary().allHeard();
    }

    /** Whether the database has dealt with a write that was sent after then. */
    boolean anyWasServedAfter(Instant when) {
        return summary().servedAt().isAfter(when);
    }

    private Summary summary() {
        if (summary == null) {
            boolean allHeard = true;
            Instant servedAt = Instant.MIN;
            for (var known : ledger.registrations.values()) {
                var compute = known.service();
                Lives lives = ledger.livesOf(ServiceId.compute(compute.host()));
                allHeard &= !lives.all().isEmpty() || (compute.isRetired() && !compute.up());
                servedAt = lives.servedAt() == null ? servedAt : Patience.later(servedAt, lives.servedAt());
            }
            summary = new Summary(allHeard, servedAt);
        }
        return summary;
    }
}
