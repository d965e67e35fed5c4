package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.tiercel.core.Finding;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.FindingChange;
import org.tiercel.core.Ids;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;

/** Keeps at most one finding open for a subject, beside one of the audit, and reports each change once. A spy can have one for each reason. */
final class Findings {
    /** Well within the topic's retention. */
    private static final Duration REPEAT = Duration.ofDays(1);

    /** The reasons that one finding may pass through. */
    private static final List<Set<Reason>> STORIES = List.of(
            Set.of(Reason.SERVICE_DOWN, Reason.SERVICE_DEAF, Reason.SERVICE_SILENT),
            Set.of(Reason.HOST_UNREACHABLE, Reason.FENCE_FAILED, Reason.HOST_FENCED),
            Set.of(Reason.SPY_SILENT, Reason.HOST_CUT_OFF));

    private static final Map<Subject.Type, String> PREFIXES =
            Stream.of(Subject.Type.values()).collect(Collectors.toMap(type -> type, type -> Words.of(type) + "/"));

    record Open(Finding finding, Instant reportedAt) {}

    private final Ledger ledger;
    private final List<Effect> effects;

    Findings(Ledger ledger, List<Effect> effects) {
        this.ledger = ledger;
        this.effects = effects;
    }

    static boolean isSameStory(Reason one, Reason other) {
        return one == other || STORIES.stream().anyMatch(story -> story.contains(one) && story.contains(other));
    }

    private static String key(Subject.Type type, String id) {
        return PREFIXES.get(type) + id;
    }

    private static String key(Subject subject, Reason reason) {
        String key = key(subject.type(), subject.id());
        if (reason.kind() == Finding.Kind.ORPHAN || reason.kind() == Finding.Kind.STATE_MISMATCH) {
            return key + "/audit";
        }
        return subject.type() == Subject.Type.SPY ? key + "/" + Words.of(reason) : key;
    }

    Optional<Finding> open(Subject.Type type, String id) {
        return ledger.findings.find(key(type, id)).map(Open::finding);
    }

    /** The open finding whose place one with this reason would take. */
    Optional<Finding> open(Subject subject, Reason reason) {
        return ledger.findings.find(key(subject, reason)).map(Open::finding);
    }

    /** Opens a finding that is about no single request, or brings the open one up to date. */
    void raise(Subject subject, Explanation why, List<Subject> affected, Instant now) {
        var known = open(subject, why.reason());
        var open = known.filter(old -> isSameStory(old.reason(), why.reason()));
        if (open.filter(old -> old.cause().equals(why.cause())
                        && old.summary().equals(why.summary())
                        && old.affected().equals(affected))
                .isPresent()) {
            return;
        }
        Instant openedAt = open.map(Finding::openedAt).orElse(now);
        String id = open.map(Finding::id).orElseGet(() -> Ids.of("f", subject.type(), subject.id(), why.reason(), now));
        if (open.isEmpty()) {
            known.ifPresent(old -> resolve(old, "more is now known: see " + id, now));
        }
        report(why.about(id, subject, null, affected, openedAt), now);
    }

    void report(Finding finding, Instant now) {
        String key = key(finding.subject(), finding.reason());
        var change = ledger.findings.get(key) == null ? FindingChange.Change.OPENED : FindingChange.Change.UPDATED;
        ledger.findings.put(key, new Open(finding, now));
        effects.add(new Effect.Report(new FindingChange(change, now, finding)));
    }

    void resolve(Subject.Type type, String id, String how, Instant now) {
        open(type, id).ifPresent(finding -> resolve(finding, how, now));
    }

    void resolve(Finding finding, String how, Instant now) {
        ledger.findings.remove(key(finding.subject(), finding.reason()));
        record(finding.resolved(now, how), now);
    }

    /** Reports a finding that is over, which need never have been open. */
    void record(Finding resolved, Instant now) {
        effects.add(new Effect.Report(new FindingChange(FindingChange.Change.RESOLVED, now, resolved)));
    }

    void repeatOld(Instant now) {
        for (Open open : ledger.findings.values()) {
            if (Patience.passed(open.reportedAt(), REPEAT, now)) {
                report(open.finding(), now);
            }
        }
    }
}
