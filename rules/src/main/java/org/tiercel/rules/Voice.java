package org.tiercel.rules;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Event;

/**
 * That a cinder-volume's notifications reach Tiercel, and what bears out its silence about a cast.
 *
 * @param begun when the latest cast that it told of beginning was sent
 * @param answered when the latest ping began that reached it through the exchange
 * @param unbound the latest spell in which its queue had no binding
 */
record Voice(
        Instant begun, @Nullable Instant answered, @Nullable Spell unbound) {
    /** From the last message that is known to have got through, to the last ping that was seen not to. */
    record Spell(Instant from, Instant to) {}

    static Voice of(Instant begun) {
        return new Voice(begun, null, null);
    }

    Voice begunCastOf(Instant sentAt) {
        return new Voice(Patience.later(begun, sentAt), answered, unbound);
    }

    Voice after(Event.Probe probe) {
        return switch (probe.outcome()) {
            case ANSWERED -> new Voice(begun, probe.beganAt(), unbound);
            case UNBOUND -> new Voice(begun, answered, new Spell(requireNonNullElse(answered, begun), probe.beganAt()));
            default -> this;
        };
    }

    /**
     * Notifications can be lost as casts can, so its silence needs a second witness: it has told of a later cast, or
     * this one was sent while the way to its queue was broken.
     */
    boolean bearsOutLossOf(Instant cast) {
        return begun.isAfter(cast)
                || (unbound != null
                        && !unbound.from().isAfter(cast)
                        && unbound.to().isAfter(cast));
    }

    boolean isAhead(Instant now) {
        return Stream.of(begun, requireNonNullElse(answered, begun), unbound == null ? begun : unbound.to())
                .anyMatch(at -> Patience.isAhead(at, now));
    }
}
