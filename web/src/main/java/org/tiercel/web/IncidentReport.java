package org.tiercel.web;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Finding;
import org.tiercel.core.Incident;
import org.tiercel.core.Overview;
import org.tiercel.core.Subject;
import org.tiercel.core.repair.RepairRecord;

/**
 * An incident, with whom it affects and what is being done about it.
 *
 * @param effects the open ones, then those that have been resolved
 */
record IncidentReport(
        String id,
        Finding.Severity severity,
        Finding cause,
        List<Finding> effects,
        int effectCount,
        List<Project> projects,
        List<RepairRecord> repairs) {
    private static final int MOST_EFFECTS = 50;

    record Project(String id, @Nullable String name, int resources) {}

    static List<IncidentReport> all(
            Overview overview, List<RepairRecord> repairs, Function<String, Optional<String>> names) {
        var findings = overview.findings();
        var owners = new HashMap<String, String>();
        overview.traces().forEach(trace -> note(owners, trace.subject(), trace.projectId()));
        findings.forEach(finding -> note(owners, finding.subject(), finding.projectId()));
        var byFinding = repairs.stream().collect(Collectors.groupingBy(RepairRecord::findingId));
        var mended = findings.stream()
                .filter(finding -> !finding.isOpen() && finding.causedBy() != null)
                .collect(Collectors.groupingBy(finding -> requireNonNull(finding.causedBy())));
        var reports = new ArrayList<IncidentReport>();
        for (Incident incident : Incident.group(findings)) {
            List<Finding> all = Stream.concat(
                            incident.findings(),
                            incident.findings().flatMap(open -> mended.getOrDefault(open.id(), List.of()).stream()))
                    .toList();
            List<Finding> shown = all.subList(0, Math.min(all.size(), 1 + MOST_EFFECTS));
            reports.add(new IncidentReport(
                    incident.cause().id(),
                    incident.severity(),
                    incident.cause(),
                    shown.subList(1, shown.size()),
                    all.size() - 1,
                    projects(all, owners, names),
                    shown.stream()
                            .flatMap(finding -> byFinding.getOrDefault(finding.id(), List.of()).stream())
                            .toList()));
        }
        return reports;
    }

    private static void note(Map<String, String> owners, Subject subject, @Nullable String project) {
        if (project != null) {
            owners.put(subject.id(), project);
        }
    }

    private static List<Project> projects(
            List<Finding> findings, Map<String, String> owners, Function<String, Optional<String>> names) {
        var counts = new TreeMap<String, Integer>();
        findings.stream()
                .flatMap(finding -> Stream.concat(Stream.of(finding.subject()), finding.affected().stream()))
                .map(Subject::id)
                .distinct()
                .flatMap(id -> Stream.ofNullable(owners.get(id)))
                .forEach(project -> counts.merge(project, 1, Integer::sum));
        return counts.entrySet().stream()
                .map(count ->
                        new Project(count.getKey(), names.apply(count.getKey()).orElse(null), count.getValue()))
                .sorted(Comparator.comparingInt(Project::resources).reversed())
                .toList();
    }
}
