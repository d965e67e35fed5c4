package org.tiercel.app.client;

import java.io.PrintWriter;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.Operation;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;

/** A finding, explained in full for a person. */
public final class FindingText {
    private static final int MOST_AFFECTED = 20;

    private FindingText() {}

    /** Gives times and no ages, so that it suits a finding from a recording too. */
    public static void print(PrintWriter out, Finding finding) {
        print(out, finding, null);
    }

    static void print(PrintWriter out, Finding finding, @Nullable Instant now) {
        out.println(Words.printable(finding.summary()));
        Instant resolvedAt = finding.resolvedAt();
        Table.indented()
                .field("Cause", finding.cause())
                .field("Caused by", finding.causedBy())
                .field("Advice", finding.isOpen() ? finding.advice() : null)
                .field("Outcome", finding.resolution())
                .field(
                        "Finding",
                        "%s (%s, %s, %s)"
                                .formatted(
                                        finding.id(),
                                        Words.of(finding.kind()),
                                        Words.of(finding.severity()),
                                        Words.of(finding.state())))
                .field(Phrases.label(finding.subject()), finding.subject().label())
                .field("Project", finding.projectId())
                .field("Request", request(finding))
                .field("Step", finding.step())
                .field("Owner", finding.owner())
                .field("Opened", Phrases.moment(finding.openedAt(), now))
                .field("Resolved", resolvedAt == null ? null : Phrases.moment(resolvedAt, now))
                .print(out);
        var byHand = Table.indented();
        finding.commands().stream().filter(command -> finding.isOpen()).forEach(byHand::row);
        byHand.printSection(out, "By hand");
        timeline(finding.evidence(), finding.openedAt()).printSection(out, "Evidence (UTC)");
        affected(finding.affected()).printSection(out, "Affected");
        out.flush();
    }

    private static @Nullable String request(Finding finding) {
        Operation operation = finding.operation();
        String id = finding.requestId();
        return operation == null ? id : Words.of(operation) + (id == null ? "" : " (" + id + ")");
    }

    /** Gives dates only where some line is not from the day of {@code around}. */
    static Table timeline(List<Evidence> evidence, Instant around) {
        boolean dated = evidence.stream().anyMatch(line -> !day(line.at()).equals(day(around)));
        var table = Table.indented();
        evidence.stream()
                .sorted(Comparator.comparing(Evidence::at))
                .forEach(line -> table.row(
                        (dated ? day(line.at()) + " " : "") + Words.of(line.at()),
                        Words.of(line.source()),
                        line.text()));
        return table;
    }

    private static LocalDate day(Instant instant) {
        return LocalDate.ofInstant(instant, ZoneOffset.UTC);
    }

    private static Table affected(List<Subject> subjects) {
        var table = Table.indented();
        subjects.stream().limit(MOST_AFFECTED).forEach(subject -> table.row(Words.of(subject.type()), subject.label()));
        if (subjects.size() > MOST_AFFECTED) {
            table.row("", "and " + (subjects.size() - MOST_AFFECTED) + " more; --json lists them all");
        }
        return table;
    }
}
