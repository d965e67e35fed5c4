package org.tiercel.rules;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Event;

/** @param troubledAt when the source last had a problem */
record Sighting(Event.Sight last, @Nullable Instant troubledAt) {
    static Sighting after(@Nullable Sighting before, Event.Sight sight) {
        if (before != null && sight.at().isBefore(before.last.at())) {
            return before;
        }
        return new Sighting(sight, sight.problem() != null ? sight.at() : before == null ? null : before.troubledAt);
    }

    boolean isClear(Instant now) {
        return last.problem() == null && !Patience.passed(last.at(), Patience.FRESH_SIGHT, now);
    }

    /** Whether the services have had time to reconnect since the source last failed. */
    boolean hasSettled(Instant now) {
        return isClear(now) && (troubledAt == null || Patience.passed(troubledAt, Patience.RECONNECTION, now));
    }

    /** The same, also where the source may have failed while Tiercel was not running. */
    boolean hasLongBeenClear(Instant now) {
        return isClear(now) && Patience.passed(last.since(), Patience.RECONNECTION, now);
    }
}
