package org.tiercel.rules;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the hosts' pulses, and spares a large cloud the storing of every beat.
 *
 * <p>A host that is at rest at the end of a round is marked as steady, and its pulse is then stored about once a
 * minute. The first round that finds anything amiss, such as two beats missed, stores the pulse and removes the mark.
 * So a stored mark proves that the host was heard within two beats of the last round, and a restore takes it to have
 * been heard at that round. That can delay a suspicion by two beats, and never cause one.
 */
final class Pulses {
    /** In a cloud of no more hosts, every beat is stored. */
    static final int FEW = 50;

    /** So that the stored origin of a spy's uptime cannot drift far. */
    private static final long STORE_EVERY = Duration.ofMinutes(1).toMillis();

    record Steady(String host) {}

    private final Ledger ledger;

    Pulses(Ledger ledger) {
        this.ledger = ledger;
        ledger.time
                .find(Ledger.ONLY)
                .ifPresent(time -> ledger.steady.forEach((host, steady) -> ledger.pulses
                        .find(host)
                        .ifPresent(pulse -> ledger.pulses.hold(host, pulse.heardBy(time.now())))));
    }

    void keep(@Nullable Pulse before, Pulse pulse) {
        if (before != null
                && pulse.continues(before)
                && pulse.uptime() / STORE_EVERY == before.uptime() / STORE_EVERY
                && ledger.steady.get(pulse.host()) != null) {
            ledger.pulses.hold(pulse.host(), pulse);
        } else {
            ledger.pulses.put(pulse.host(), pulse);
        }
    }

    void judged(String host, boolean atRest) {
        if (atRest && ledger.pulses.size() > FEW && ledger.pulses.get(host) != null) {
            ledger.steady.put(host, new Steady(host));
        } else if (ledger.steady.get(host) != null) {
            ledger.steady.remove(host);
            ledger.pulses.save(host);
        }
    }
}
