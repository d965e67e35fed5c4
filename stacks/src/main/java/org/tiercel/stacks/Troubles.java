package org.tiercel.stacks;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.tiercel.core.Finding;
import org.tiercel.core.Subject;
import org.tiercel.core.stack.StackView;
import org.tiercel.core.stack.StackView.Resource.Stage;
import org.tiercel.stacks.template.SoftwareGraph;

/** The findings that a stack should have open. They have no ids yet. */
final class Troubles {
    private static final int MOST_NAMED = 20;

    private static final String OUTPUT = "its output: ";

    private Troubles() {}

    static List<Finding> of(Standing standing, Instant now) {
        String stack = standing.revision.stack();
        if (standing.held) {
            return List.of(finding(
                    standing,
                    Finding.Reason.RESOURCE_FAILED,
                    "The stack " + stack + " is left alone",
                    List.of(StackView.HELD),
                    "Restore both from the same moment. Or run 'tiercel stack up' or 'down'. Either then deletes"
                            + " no resource, and 'up' makes a second time what either store does not know.",
                    Map.of(),
                    now));
        }
        var findings = new ArrayList<Finding>();
        var failed = standing.in(Stage.FAILED);
        if (!failed.isEmpty()) {
            boolean down = standing.revision.aim() == Revision.Aim.DOWN;
            findings.add(finding(
                    standing,
                    Finding.Reason.RESOURCE_FAILED,
                    "The stack %s cannot be %s".formatted(stack, down ? "deleted" : "built"),
                    notes(failed),
                    "Mend the cause, and run 'tiercel stack %s %s' again.".formatted(down ? "down" : "up", stack),
                    Map.of(),
                    now));
        }
        for (String culprit : standing.startUp.culprits()) {
            if (failed.stream().noneMatch(resource -> resource.name().equals(SoftwareGraph.serverOf(culprit)))) {
                findings.add(software(standing, culprit, now));
            }
        }
        var drifted = standing.in(Stage.DRIFTED);
        if (!drifted.isEmpty()) {
            String missing = drifted.stream()
                    .filter(standing::isMissing)
                    .map(StackView.Resource::name)
                    .collect(Collectors.joining(", "));
            findings.add(finding(
                    standing,
                    Finding.Reason.STACK_DRIFTED,
                    "The stack " + stack + " has drifted from its template",
                    notes(drifted),
                    missing.isEmpty()
                            ? "Mend it in the cloud, or change the template and run 'tiercel stack up' again."
                            : "Approve its repair to make again what is gone, or take that out of the template.",
                    Map.of("revision", String.valueOf(standing.revision.number()), "missing", missing),
                    now));
        }
        return findings;
    }

    private static Finding software(Standing standing, String culprit, Instant now) {
        var component = standing.component(culprit);
        var lines = new ArrayList<>(List.of(component.note()));
        standing.startUp.victims(culprit).stream()
                .limit(MOST_NAMED)
                .map(standing::component)
                .forEach(victim -> lines.add(victim.id() + " " + victim.note()));
        component
                .output()
                .lines()
                .skip(Math.max(0, component.output().lines().count() - MOST_NAMED))
                .forEach(line -> lines.add(OUTPUT + line));
        return finding(
                standing,
                Finding.Reason.SOFTWARE_FAILED,
                "%s has failed in the stack %s".formatted(culprit, standing.revision.stack()),
                lines,
                "Mend the cause and reboot its server, or correct the template and run 'tiercel stack up' again. Those that wait then go on.",
                Map.of(),
                now);
    }

    private static List<String> notes(List<StackView.Resource> resources) {
        return resources.stream()
                .limit(MOST_NAMED)
                .map(resource -> resource.name() + ": " + resource.note())
                .toList();
    }

    private static Finding finding(
            Standing standing,
            Finding.Reason reason,
            String summary,
            List<String> lines,
            String advice,
            Map<String, String> details,
            Instant now) {
        String stack = standing.revision.stack();
        String cause =
                lines.stream().filter(line -> !line.startsWith(OUTPUT)).limit(4).collect(Collectors.joining("; "));
        return Finding.unnumbered(
                reason,
                reason == Finding.Reason.STACK_DRIFTED ? Finding.Severity.WARNING : Finding.Severity.CRITICAL,
                new Subject(Subject.Type.STACK, stack, stack),
                summary,
                cause,
                advice,
                details,
                lines,
                null,
                now);
    }
}
