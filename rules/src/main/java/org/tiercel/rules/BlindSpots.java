package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.tiercel.core.Event;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;

/** Reports each source that Tiercel cannot see. */
final class BlindSpots {
    private final Ledger ledger;
    private final Findings findings;
    private Instant lastTick = Instant.EPOCH;
    private Instant awakeSince = Instant.EPOCH;

    BlindSpots(Ledger ledger, Findings findings) {
        this.ledger = ledger;
        this.findings = findings;
    }

    void sight(Event.Sight sight) {
        Sighting before = ledger.sights.get(sight.source().id());
        Sighting after = Sighting.after(before, sight);
        ledger.sights.put(sight.source().id(), after);
        String problem = after.last().problem();
        if (problem != null) {
            raise(after.last(), problem, sight.at());
        }
    }

    void tick(Scene scene) {
        // After Tiercel was away every sight is old, and each source first gets its time to be read again.
        if (Patience.passed(lastTick, Patience.FRESH_SIGHT.dividedBy(2), scene.now())
                || scene.now().isBefore(awakeSince)) {
            awakeSince = scene.now();
        }
        lastTick = scene.now();
        for (Sighting sighting : ledger.sights.values()) {
            Event.Sight sight = sighting.last();
            Subject source = sight.source();
            if (!scene.sources().contains(source.id())) {
                findings.resolve(source.type(), source.id(), "it is no longer watched", scene.now());
                ledger.sights.remove(source.id());
            } else if (sighting.isClear(scene.now())) {
                findings.open(source.type(), source.id()).ifPresent(open -> {
                    String gap =
                            Words.of(Duration.between(open.evidence().get(0).at(), scene.now()));
                    findings.resolve(
                            source.type(), source.id(), "it is in sight again, after a gap of " + gap, scene.now());
                });
            } else if (sight.problem() == null && Patience.passed(awakeSince, Patience.FRESH_SIGHT, scene.now())) {
                raise(sight, "nothing has been read from it since " + Words.of(sight.at()) + " UTC", scene.now());
            }
        }
    }

    private void raise(Event.Sight sight, String problem, Instant now) {
        Subject source = sight.source();
        var evidence = new ArrayList<Evidence>();
        findings.open(source.type(), source.id())
                .ifPresent(open -> evidence.add(open.evidence().get(0)));
        evidence.add(new Evidence(sight.at(), Evidence.Source.TIERCEL, problem));
        var why = new Explanation(
                Finding.Reason.CANNOT_SEE,
                "Tiercel cannot see " + source.name(),
                problem,
                "Tiercel keeps trying, and meanwhile opens no finding that rests on it. Run: tiercel preflight",
                evidence);
        findings.raise(source, why, List.of(), now);
    }
}
