package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.tiercel.core.Finding;
import org.tiercel.core.FindingChange;
import org.tiercel.core.Ids;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;

/** Keeps at most one finding open for a subject, and reports each change once. */
final class Findings {
    /** Well within the topic's retention. */
    private static final Duration REPEAT = Duration.ofDays(1);

    record Open(Finding finding, Instant reportedAt) {}

    private final Ledger ledger;
    private final List<Effect> effects;

    Findings(Ledger ledger, List<Effect> effects) {
        this.ledger = ledger;
        this.effects = effects;
    }

    private static String key(Subject.Type type, String id) {
        return Words.of(type) + "/" + id;
    }

    Optional<Finding> open(Subject.Type type, String id) {
        return ledger.findings.find(key(type, id)).map(Open::finding);
    }

    /** Opens a finding that is about no single request, or brings the open one up to date. */
    void raise(Subject subject, Explanation why, List<Subject> affected, Instant now) {
        var open = open(subject.type(), subject.id());
        if (open.filter(old -> old.cause().equals(why.cause()) && old.affected().equals(affected))
                .isPresent()) {
            return;
        }
        Instant openedAt = open.map(Finding::openedAt).orElse(now);
        String id = Ids.of("f", subject.type(), subject.id(), openedAt);
        report(why.about(id, subject, null, affected, openedAt), now);
    }

    void report(Finding finding, Instant now) {
        var change = open(finding.subject().type(), finding.subject().id()).isPresent()
                ? FindingChange.Change.UPDATED
                : FindingChange.Change.OPENED;
        ledger.findings.put(key(finding.subject().type(), finding.subject().id()), new Open(finding, now));
        effects.add(new Effect.Report(new FindingChange(change, now, finding)));
    }

    void resolve(Subject.Type type, String id, String how, Instant now) {
        open(type, id).ifPresent(finding -> {
            ledger.findings.remove(key(type, id));
            effects.add(new Effect.Report(
                    new FindingChange(FindingChange.Change.RESOLVED, now, finding.resolved(now, how))));
        });
    }

    void repeatOld(Instant now) {
        for (Open open : ledger.findings.values()) {
            if (Patience.passed(open.reportedAt(), REPEAT, now)) {
                report(open.finding(), now);
            }
        }
    }
}
