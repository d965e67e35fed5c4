package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.tiercel.core.Event;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.Ids;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;
import org.tiercel.core.spy.Happening;

/** Reports messages that were refused or lost. Nothing mends those, so such a finding ends when they stop. */
final class Refusals {
    private static final Duration QUIET = Duration.ofMinutes(10);
    private static final Subject REPORTS = new Subject(Subject.Type.SPY, "*", "the spies' reports");
    private static final int EVIDENCE_KEPT = 20;

    private final Ledger ledger;
    private final Findings findings;

    Refusals(Ledger ledger, Findings findings) {
        this.ledger = ledger;
        this.findings = findings;
    }

    void refused(String host, Happening.OrderRefused refused, Instant at, Instant now) {
        String what = switch (refused.why()) {
            case FORGED -> "forged";
            case REPLAYED -> "replayed";
            case EXPIRED -> "expired";
            case DEPOSED -> "from a deposed leader";
            case NOT_ALLOWED -> "not allowed by its settings";
        };
        String advice = switch (refused.why()) {
            case FORGED, REPLAYED ->
                "Find out who else can write to the topic of orders, and whether the spy's pass is current.";
            case EXPIRED, DEPOSED -> "Look for a Tiercel that was paused or cut off, or a slow path to this spy.";
            case NOT_ALLOWED -> "Allow the action in the spy's settings, if it is wanted.";
        };
        String cause = "%s %s %s: %s"
                .formatted(
                        Words.count(refused.count(), "command"),
                        refused.count() == 1 ? "was" : "were",
                        what,
                        refused.detail());
        raise(
                HostWords.spy(host),
                Finding.Reason.COMMAND_REFUSED,
                "the spy on " + host + " refused a command",
                "Nothing was done. " + advice,
                new Evidence(at, Evidence.Source.SPY, cause),
                now);
    }

    void forged(Event.Forged forged) {
        String cause = "%s bore no valid seal; the last claimed to be from %s"
                .formatted(Words.count(forged.count(), "report"), Words.shorten(forged.claimedHost(), 64));
        raise(
                REPORTS,
                Finding.Reason.REPORT_FORGED,
                "Tiercel refused a spy's report",
                "It had no effect. If that host's pass was revoked or renewed, give its spy a new one: tiercel enrol",
                new Evidence(forged.at(), Evidence.Source.TIERCEL, cause),
                forged.at());
    }

    void dropped(String host, Happening.Dropped dropped, Instant at, Instant now) {
        raise(
                HostWords.spy(host),
                Finding.Reason.SPY_DROPPED_EVENTS,
                "the spy on " + host + " lost part of its log",
                "The host's present state is known from its heartbeats. Look at the spy's disk, and at its log.max-size.",
                new Evidence(
                        at,
                        Evidence.Source.SPY,
                        "its log was full or damaged, and lost " + Words.count(dropped.count(), "event")),
                now);
    }

    private void raise(
            Subject subject, Finding.Reason reason, String summary, String advice, Evidence news, Instant now) {
        var open = findings.open(subject, reason);
        var evidence = new ArrayList<>(open.map(Finding::evidence).orElse(List.of()));
        evidence.add(news);
        var kept = evidence.subList(Math.max(0, evidence.size() - EVIDENCE_KEPT), evidence.size());
        Instant openedAt = open.map(Finding::openedAt).orElse(now);
        var why = new Explanation(reason, summary, news.text(), advice, kept);
        findings.report(
                why.about(Ids.of("f", subject.id(), reason, openedAt), subject, null, List.of(), openedAt), now);
    }

    void sweep(Instant now) {
        for (Findings.Open open : ledger.findings.values()) {
            Finding finding = open.finding();
            boolean passing =
                    finding.subject().type() == Subject.Type.SPY && finding.reason() != Finding.Reason.CANNOT_SEE;
            if (passing && Patience.passed(open.reportedAt(), QUIET, now)) {
                findings.resolve(finding, "it has not happened again in " + Words.of(QUIET), now);
            }
        }
    }
}
