package org.tiercel.core;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * An open finding, with the open findings that follow from it.
 *
 * @param effects oldest first
 */
public record Incident(Finding cause, List<Finding> effects) {
    private static final Comparator<Incident> WORST_FIRST = Comparator.comparing(Incident::severity)
            .thenComparingInt(incident -> incident.effects().size())
            .thenComparing(incident -> incident.cause().openedAt())
            .thenComparing(incident -> incident.cause().id())
            .reversed();

    /** Worst first. An effect whose cause has resolved stands alone, and a mass failure gathers what it names. */
    public static List<Incident> group(Collection<Finding> findings) {
        var open = new LinkedHashMap<String, Finding>();
        var gatherers = new HashMap<String, Finding>();
        findings.stream()
                .filter(Finding::isOpen)
                .sorted(Comparator.comparing(Finding::openedAt).thenComparing(Finding::id))
                .forEach(finding -> open.put(finding.id(), finding));
        for (Finding finding : open.values()) {
            if (finding.reason() == Finding.Reason.MASS_FAILURE) {
                finding.affected().forEach(subject -> gatherers.put(subject.id(), finding));
            }
        }
        var groups = new HashMap<String, Incident>();
        for (Finding finding : open.values()) {
            Finding root = root(finding, open, gatherers);
            var group = groups.computeIfAbsent(root.id(), id -> new Incident(root, new ArrayList<>()));
            if (!root.id().equals(finding.id())) {
                group.effects().add(finding);
            }
        }
        return groups.values().stream().sorted(WORST_FIRST).toList();
    }

    private static Finding root(Finding finding, Map<String, Finding> open, Map<String, Finding> gatherers) {
        var passed = new HashSet<String>();
        Finding root = finding;
        while (passed.add(root.id())) {
            Finding cause = open.get(root.causedBy());
            root = cause != null ? cause : gatherers.getOrDefault(root.subject().id(), root);
        }
        return root;
    }

    /** The cause, then its effects. */
    public Stream<Finding> findings() {
        return Stream.concat(Stream.of(cause), effects.stream());
    }

    public Finding.Severity severity() {
        return findings().map(Finding::severity).max(Comparator.naturalOrder()).orElseThrow();
    }
}
