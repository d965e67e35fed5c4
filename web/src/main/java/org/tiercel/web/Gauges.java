package org.tiercel.web;

import io.prometheus.client.GaugeMetricFamily;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.tiercel.core.Deadline;
import org.tiercel.core.Words;

/** The status, as metrics. What the reconciler could not be asked is left out: a zero would be a claim. */
final class Gauges {
    private Gauges() {}

    static List<GaugeMetricFamily> of(StatusReport status) {
        var gauges = new ArrayList<GaugeMetricFamily>();
        gauges.add(counts("tiercel_findings_open", "Findings that are open.", "kind", status.openFindings()));
        gauges.add(counts("tiercel_layers", "Layers that are watched.", "state", status.layers()));
        gauges.add(counts("tiercel_hosts", "Hosts that have a spy.", "state", status.hosts()));
        gauges.add(counts("tiercel_spies", "Spies that have reported.", "state", status.spies()));
        gauges.add(flag("tiercel_ready", "Whether a fault that happened now would be seen.", status.ready()));
        gauges.add(flag("tiercel_leader", "Whether this process holds the reconciler's lease.", status.leader()));
        gauges.add(flag(
                "tiercel_steering_available",
                "Whether the reconciler answered this scrape.",
                status.steeringProblem() == null));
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
