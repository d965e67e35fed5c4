package org.tiercel.web;

import io.prometheus.client.GaugeMetricFamily;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.tiercel.core.Deadline;
import org.tiercel.core.Finding;
import org.tiercel.core.Incident;
import org.tiercel.core.Layer;
import org.tiercel.core.Member;
import org.tiercel.core.Overview;
import org.tiercel.core.RequestTrace;
import org.tiercel.core.Words;
import org.tiercel.core.stack.StackView;

/** The status, as metrics. What the reconciler could not be asked is left out: a zero would be a claim. */
final class Gauges {
    private static final int MOST_LAYER_NAMES = 50;

    private Gauges() {}

    static List<GaugeMetricFamily> of(StatusReport status) {
        var gauges = new ArrayList<GaugeMetricFamily>();
        gauges.add(counts("tiercel_findings_open", "Findings that are open.", "kind", status.openFindings()));
        gauges.add(counts("tiercel_layers", "Layers that are watched.", "state", status.layers()));
        gauges.add(counts("tiercel_hosts", "Hosts that have a spy.", "state", status.hosts()));
        gauges.add(counts("tiercel_spies", "Spies that have reported.", "state", status.spies()));
        gauges.add(flag("tiercel_ready", "Whether a fault that happened now would be seen.", status.ready()));
        gauges.add(flag("tiercel_leader", "Whether this process holds the reconciler's lease.", status.leader()));
        gauges.add(flag("tiercel_has_leader", "Whether any member holds the lease.", status.epoch() != null));
        var roles = new EnumMap<Member.Role, Integer>(Member.Role.class);
        for (var role : Member.Role.values()) {
            roles.put(role, (int) status.members().stream()
                    .filter(member -> member.roles().contains(role))
                    .count());
        }
        gauges.add(counts("tiercel_members", "Members of the cluster that have a role.", "role", roles));
        gauges.add(flag(
                "tiercel_steering_available",
                "Whether the reconciler answered this scrape.",
                status.steeringProblem() == null));
        var modes = new GaugeMetricFamily(
                "tiercel_repair_mode", "1 for each kind of repair and its mode.", List.of("kind", "mode"));
        status.modes().forEach((kind, mode) -> modes.addMetric(List.of(Words.of(kind), Words.of(mode)), 1));
        gauges.add(modes);
        var waiting = status.awaitingApproval();
        if (waiting != null) {
            gauges.add(new GaugeMetricFamily(
                    "tiercel_repairs_awaiting_approval", "Proposals that wait for a person.", waiting));
        }
        var repairs = status.repairs();
        if (repairs != null) {
            gauges.add(counts("tiercel_repairs", "Repairs in the journal.", "state", repairs));
            gauges.add(flag(
                    "tiercel_paused",
                    "Whether an operator has paused repairs.",
                    Objects.equals(status.paused(), true)));
            gauges.add(flag(
                    "tiercel_braked",
                    "Whether a mass failure has stopped automatic repairs.",
                    status.brakedBy() != null));
        }
        var silences = status.silences();
        if (silences != null) {
            gauges.add(new GaugeMetricFamily("tiercel_silences", "Silences that stand.", silences));
        }
        return gauges;
    }

    static List<GaugeMetricFamily> of(Collection<Deadline> deadlines) {
        var labels = List.of("operation", "step");
        var limit = new GaugeMetricFamily("tiercel_step_deadline_seconds", "When a step is called slow.", labels);
        var usual =
                new GaugeMetricFamily("tiercel_step_usual_seconds", "Within what time a step usually ends.", labels);
        for (Deadline deadline : deadlines) {
            var step = List.of(Words.of(deadline.operation()), deadline.step());
            limit.addMetric(step, (double) deadline.deadlineSeconds());
            Double seconds = deadline.usualSeconds();
            if (seconds != null) {
                usual.addMetric(step, seconds);
            }
        }
        return List.of(limit, usual);
    }

    static GaugeMetricFamily ofStacks(List<StackView> stacks) {
        var counts = new EnumMap<StackView.State, Integer>(StackView.State.class);
        EnumSet.complementOf(EnumSet.of(StackView.State.DELETED)).forEach(state -> counts.put(state, 0));
        stacks.forEach(stack -> counts.computeIfPresent(stack.state(), (state, count) -> count + 1));
        return counts("tiercel_stacks", "Stacks that stand, or are being built or deleted.", "state", counts);
    }

    static List<GaugeMetricFamily> of(Overview overview, Instant now) {
        var gauges = new ArrayList<>(severities(overview.findings(), now));
        gauges.addAll(requests(overview.traces(), now));
        gauges.add(layersByName(overview.layers()));
        return gauges;
    }

    private static List<GaugeMetricFamily> severities(Collection<Finding> findings, Instant now) {
        var label = List.of("severity");
        var count = new GaugeMetricFamily(
                "tiercel_incidents", "Open findings, with a cause and its effects as one.", label);
        var age = new GaugeMetricFamily(
                "tiercel_incident_oldest_age_seconds", "How long the oldest has been open.", label);
        var incidents = Incident.group(findings);
        for (var severity : Finding.Severity.values()) {
            var ages = incidents.stream()
                    .filter(incident -> incident.severity() == severity)
                    .mapToDouble(incident -> seconds(incident.cause().openedAt(), now))
                    .summaryStatistics();
            count.addMetric(List.of(Words.of(severity)), (double) ages.getCount());
            age.addMetric(List.of(Words.of(severity)), Math.max(0, ages.getMax()));
        }
        return List.of(count, age);
    }

    private static List<GaugeMetricFamily> requests(Collection<RequestTrace> traces, Instant now) {
        var labels = List.of("operation", "step");
        var count = new GaugeMetricFamily("tiercel_requests_running", "Requests that are at a step now.", labels);
        var age = new GaugeMetricFamily("tiercel_request_oldest_age_seconds", "The age of the oldest of them.", labels);
        traces.stream()
                .filter(trace -> trace.state() == RequestTrace.State.RUNNING)
                .collect(Collectors.groupingBy(
                        trace -> List.of(Words.of(trace.operation()), trace.step()),
                        Collectors.summarizingDouble(trace -> seconds(trace.startedAt(), now))))
                .forEach((step, ages) -> {
                    count.addMetric(step, (double) ages.getCount());
                    age.addMetric(step, ages.getMax());
                });
        return List.of(count, age);
    }

    /** Spies choose layers' names, so only the commonest get series of their own. */
    private static GaugeMetricFamily layersByName(Collection<Layer> layers) {
        var commonest = layers.stream()
                .collect(Collectors.groupingBy(Layer::name, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(MOST_LAYER_NAMES)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
        var gauge =
                new GaugeMetricFamily("tiercel_layers_by_name", "Layers that are watched.", List.of("name", "state"));
        layers.stream()
                .collect(Collectors.groupingBy(
                        layer -> commonest.contains(layer.name()) ? layer.name() : "other",
                        Collectors.groupingBy(Layer::state, Collectors.counting())))
                .forEach((name, counts) -> {
                    for (var state : Layer.State.values()) {
                        gauge.addMetric(
                                List.of(name, Words.of(state)),
                                counts.getOrDefault(state, 0L).doubleValue());
                    }
                });
        return gauge;
    }

    static double seconds(Instant from, Instant to) {
        return Math.max(0, Duration.between(from, to).toMillis() / 1000.0);
    }

    private static GaugeMetricFamily flag(String name, String help, boolean value) {
        return new GaugeMetricFamily(name, help, value ? 1 : 0);
    }

    private static GaugeMetricFamily counts(
            String name, String help, String label, Map<? extends Enum<?>, Integer> counts) {
        var gauge = new GaugeMetricFamily(name, help, List.of(label));
        counts.forEach((constant, count) -> gauge.addMetric(List.of(Words.of(constant)), count));
        return gauge;
    }
}
