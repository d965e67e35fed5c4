package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Event;

/**
 * @param troubledAt when the source last had a problem
 * @param wellUntil when it was last in sight before that
 */
record Sighting(Event.Sight last, Instant troubledAt, Instant wellUntil) {
    private static final Duration FIRST_RETRY = Duration.ofSeconds(5);

    static Sighting after(@Nullable Sighting known, Event.Sight told) {
        Event.Sight sight = asFarAsRead(known, told);
        var before = known == null ? new Sighting(sight, Instant.EPOCH, Instant.EPOCH) : known;
        if (sight.at().isBefore(before.last.at())) {
            return before;
        }
        if (sight.problem() == null) {
            return new Sighting(sight, before.troubledAt, before.wellUntil);
        }
        // A broker that fails again before the services are back is still in the same outage.
        boolean newTrouble = before.last.problem() == null && before.hasSettled(before.last.at());
        return new Sighting(sight, sight.at(), newTrouble ? before.last.at() : before.wellUntil);
    }

    /**
     * Ingest vouches for what it wrote, but Kafka may have deleted some of that unread. A source with no gap is sighted
     * twice a second, so a long pause between its sights is a gap, and stays one whatever the later ones say.
     */
    private static Event.Sight asFarAsRead(@Nullable Sighting known, Event.Sight sight) {
        String source = sight.source().id();
        // Before the spies' first sight, no host's silence has been counted.
        if (!Sources.isBus(source) && (known == null || !source.equals(Sources.SPIES))) {
            return sight;
        }
        Event.Sight last = known == null ? sight : known.last;
        Instant readUpTo = known == null ? sight.since() : last.at();
        Instant floor = Patience.passed(readUpTo, Patience.FRESH_SIGHT, sight.at()) ? sight.at() : last.since();
        return new Event.Sight(sight.at(), sight.source(), Patience.later(sight.since(), floor), sight.problem());
    }

    /** After Tiercel's clock has gone back, nothing is known to have been seen without a gap. */
    Sighting rewound(Instant now) {
        var sight = new Event.Sight(Patience.earlier(last.at(), now), last.source(), now, last.problem());
        return new Sighting(sight, Patience.earlier(troubledAt, now), Patience.earlier(wellUntil, now));
    }

    boolean isClear(Instant now) {
        return last.problem() == null && !Patience.passed(last.at(), Patience.FRESH_SIGHT, now);
    }

    /**
     * Whether the services have had time to reconnect since the source last failed. Their pause between attempts grows
     * more slowly than the outage, and has a ceiling.
     */
    boolean hasSettled(Instant now) {
        Duration outage = Duration.between(wellUntil, troubledAt);
        return isClear(now)
                && (Patience.passed(troubledAt, outage.plus(FIRST_RETRY), now)
                        || Patience.passed(troubledAt, Patience.RECONNECTION, now));
    }

    /** The same, also where the source may have failed while Tiercel was not running. */
    boolean hasLongBeenClear(Instant now) {
        return isClear(now) && Patience.passed(last.since(), Patience.RECONNECTION, now);
    }
}
