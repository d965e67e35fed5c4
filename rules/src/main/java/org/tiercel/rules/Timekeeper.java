package org.tiercel.rules;

import static org.tiercel.rules.Patience.isAhead;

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
    private Instant wentBackAt = Instant.MIN;

    Timekeeper(Ledger ledger) {
        this.ledger = ledger;
    }

    /** A deposed leader's last ticks can arrive after its successor's. No clock has gone back then. */
    boolean isOvertaken(Event.Tick tick) {
        return ledger.time
                .find(Ledger.ONLY)
                .map(Time::tick)
                .filter(last -> tick.epoch() > 0
                        && tick.epoch() < last.epoch()
                        && tick.at().isBefore(last.at()))
                .isPresent();
    }

    Scene tick(Event.Tick tick) {
        Time before = ledger.time.get(Ledger.ONLY);
        boolean back = before != null && tick.at().isBefore(before.tick().at());
        if (back) {
            wentBackAt = tick.at();
        }
        if (!Patience.passed(wentBackAt, Patience.HANDOVER, tick.at())) {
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

    /** A vigil that begins anew must not take its host's last beat for a later one. */
    private boolean isRewound(String host, Instant now) {
        return ledger.vigils
                .find(host)
                .filter(vigil -> isAhead(vigil.latest(), now))
                .isPresent();
    }

    private Scene at(Event.Tick tick, Instant now) {
        ledger.time.put(Ledger.ONLY, new Time(tick, now));
        return new Scene(ledger, now, tick.sources());
    }

    /**
     * What was seen "in the future" would outrank all that is seen from now on. Events that were on their way when the
     * clock went back bring such times for a while after.
     */
    private void rewind(Instant now) {
        ledger.sights.replaceIf(
                known -> isAhead(known.last().at(), now) || isAhead(known.last().since(), now),
                known -> known.rewound(now));
        ledger.probes.replaceIf(known -> isAhead(known.last().at(), now), known -> null);
        ledger.answers.replaceIf(known -> isAhead(known.last().at(), now), known -> null);
        ledger.lives.replaceIf(known -> isAhead(known.lastHeard(), now), known -> known.rewound(now));
        ledger.registrations.replaceIf(
                known -> isAhead(known.at(), now), known -> new Event.Registration(now, known.service()));
        ledger.cases.replaceIf(
                known ->
                        isAhead(known.suspectedAt(), now) || (known.askedAt() != null && isAhead(known.askedAt(), now)),
                known -> new Case(known.place(), null, now, null));
        ledger.pulses.replaceIf(
                known -> isAhead(known.arrivedAt(), now) || isRewound(known.host(), now), known -> known.rewound(now));
        ledger.receptions.replaceIf(known -> isAhead(known.shownAt(), now), known -> known.showing(known.shown(), now));
        ledger.vigils.replaceIf(known -> isAhead(known.latest(), now), known -> known.rewound(now));
        ledger.processes.replaceIf(
                known -> !known.equals(known.rewound(now.plus(Patience.LIVE))), known -> known.rewound(now));
        ledger.fences.replaceIf(
                known -> isAhead(known.at(), now),
                known -> new Event.Fenced(now, known.host(), known.off(), known.detail()));
        ledger.doubts.replaceIf(known -> isAhead(known.at(), now), known -> null);
        ledger.pasts.replaceIf(known -> isAhead(known.at(), now), known -> known.seenAt(now));
        ledger.inquiries.replaceIf(
                known -> isAhead(known.since(), now) || isAhead(known.readAt(), now),
                known -> Inquiry.of(known.subject(), known.serverId(), now));
        ledger.exits.replaceIf(known -> isAhead(known.at(), now), known -> null);
    }
}
