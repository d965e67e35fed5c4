package org.tiercel.app.client;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.tiercel.core.Finding;
import org.tiercel.core.Words;

/** Findings, a line each, with every effect indented under its cause. */
final class FindingTable {
    private record Line(Finding finding, int depth) {}

    private FindingTable() {}

    /** An effect whose cause is not in the list names it. */
    static Table of(List<Finding> findings) {
        return table(findings, true);
    }

    /** For findings whose one cause has just been shown. */
    static Table ofEffects(List<Finding> findings) {
        return table(findings, false);
    }

    static List<Finding> inOrder(List<Finding> findings) {
        return lines(findings).stream().map(Line::finding).toList();
    }

    private static Table table(List<Finding> findings, boolean nameCauses) {
        Instant now = Instant.now();
        var table = Table.headed("ID", "AGE", "STATUS", "KIND", "SUMMARY");
        for (Line line : lines(findings)) {
            Finding finding = line.finding();
            boolean stray = nameCauses && line.depth() == 0 && finding.causedBy() != null;
            table.row(
                    "  ".repeat(line.depth()) + finding.id(),
                    Phrases.age(finding.openedAt(), now),
                    finding.isOpen() ? Words.of(finding.severity()) : Words.of(finding.state()),
                    Words.of(finding.kind()),
                    finding.summary() + (stray ? " (caused by " + finding.causedBy() + ")" : ""));
        }
        return table;
    }

    private static Collection<Line> lines(List<Finding> findings) {
        Set<String> ids = findings.stream().map(Finding::id).collect(Collectors.toSet());
        Map<String, List<Finding>> effects =
                findings.stream().collect(Collectors.groupingBy(finding -> requireNonNullElse(finding.causedBy(), "")));
        var lines = new LinkedHashMap<String, Line>();
        findings.stream()
                .filter(finding -> !ids.contains(finding.causedBy()))
                .forEach(root -> add(root, 0, effects, lines));
        // Findings that blame each other have no root, and must still be listed.
        findings.forEach(finding -> add(finding, 0, effects, lines));
        return lines.values();
    }

    private static void add(Finding finding, int depth, Map<String, List<Finding>> effects, Map<String, Line> lines) {
        if (lines.putIfAbsent(finding.id(), new Line(finding, depth)) == null) {
            effects.getOrDefault(finding.id(), List.of()).forEach(effect -> add(effect, depth + 1, effects, lines));
        }
    }
}
