package org.tiercel.rules;

import java.time.Instant;
import java.util.Optional;
import org.tiercel.core.Event;

/** Keeps the detectors' time: it moves on with events, and goes back only when Tiercel's own clock has. */
final class Timekeeper {
    /**
     * @param tick the last one
     * @param now no earlier than that tick
     */
    record Time(Event.Tick tick, Instant now) {}

    private final Ledger ledger;

    Timekeeper(Ledger ledger) {
        this.ledger = ledger;
    }

    Scene tick(Event.Tick tick) {
        Time before = ledger.time.get(Ledger.ONLY);
        boolean back = before != null && tick.at().isBefore(before.tick().at());
        if (back) {
            rewind(tick.at());
        }
        return at(
                tick,
                before == null || back
                        ? tick.at()
                        : Patience.later(
                                tick.at(),
                                Patience.earlier(before.now(), tick.at().plus(Patience.LIVE))));
    }

    /** For news that must not wait for the next tick. Empty before the first one. */
    Optional<Scene> between(Instant eventAt) {
        return ledger.time.find(Ledger.ONLY).map(time -> at(time.tick(), Patience.later(eventAt, time.now())));
    }

    private Scene at(Event.Tick tick, Instant now) {
        ledger.time.put(Ledger.ONLY, new Time(tick, now));
        return new Scene(ledger, now, tick.sources());
    }

    /** What was seen "in the future" would outrank all that is seen from now on. */
    private void rewind(Instant now) {
        ledger.sights.replaceAll(sighting -> sighting.rewound(now));
        ledger.probes.clear();
        ledger.lives.replaceAll(lives -> lives.rewound(now));
        ledger.registrations.replaceAll(
                known -> new Event.Registration(Patience.earlier(known.at(), now), known.service()));
        ledger.cases.replaceAll(known -> new Case(known.place(), null, now, null));
        ledger.pulses.replaceAll(pulse -> pulse.rewound(now));
        ledger.vigils.replaceAll(vigil -> vigil.rewound(now));
        ledger.processes.replaceAll(process -> process.rewound(now));
        ledger.fences.replaceAll(fence ->
                new Event.Fenced(Patience.earlier(fence.at(), now), fence.host(), fence.off(), fence.detail()));
        ledger.doubts.clear();
    }
}
