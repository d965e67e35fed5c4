package org.tiercel.web;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.Histogram;
import io.prometheus.client.exporter.common.TextFormat;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.tiercel.core.Counter;
import org.tiercel.core.Event;
import org.tiercel.core.Finding;
import org.tiercel.core.FindingChange;
import org.tiercel.core.Meters;
import org.tiercel.core.Operation;
import org.tiercel.core.Overview;
import org.tiercel.core.RequestTrace;
import org.tiercel.core.Words;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.spot.Spot;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.stack.StackView;

/** Keeps the counters, and writes them for Prometheus. Safe for many threads. */
public final class Metrics implements Meters {
    private final CollectorRegistry registry = new CollectorRegistry();
    private final Map<Counter, io.prometheus.client.Counter> counters = new EnumMap<>(Counter.class);

    private final Histogram steps = Histogram.build(
                    "tiercel_step_duration_seconds", "How long the steps of ended requests took.")
            .labelNames("operation", "step")
            .buckets(0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000, 3600)
            .withoutExemplars()
            .register(registry);
    private final Histogram openFor = Histogram.build(
                    "tiercel_finding_duration_seconds", "How long resolved findings were open.")
            .labelNames("kind")
            .buckets(1, 5, 15, 60, 300, 900, 3600, 21_600, 86_400)
            .withoutExemplars()
            .register(registry);

    public Metrics() {
        words(Finding.Kind.values()).forEach(openFor::labels);
        for (Counter counter : Counter.values()) {
            var collector = io.prometheus.client.Counter.build(counter.metricName(), counter.help())
                    .labelNames(counter.labels().toArray(String[]::new))
                    .withoutExemplars()
                    .register(registry);
            // Prometheus sees no increase in a series that first appears at 1.
            knownLabels(counter).forEach(labels -> collector.labels(labels.toArray(String[]::new)));
            counters.put(counter, collector);
        }
    }

    private static Stream<List<String>> knownLabels(Counter counter) {
        return switch (counter) {
            case EVENTS -> Stream.of(List.of());
            case MESSAGES -> each(List.of("used", "ignored", "malformed", "oversized"));
            case BUS_CONNECTIONS -> each(List.of("ok", "failed"));
            case PROBES -> each(words(Event.Probe.Outcome.values()));
            case SPY_REPORTS -> each(List.of("live", "late", "forged"));
            case SPY_ORDERS -> each(words(Outcome.Result.values()));
            case API_CALLS -> pairs(List.of("identity", "compute", "placement"), List.of("ok", "failed"));
            case REQUESTS_ENDED -> each(words(Operation.values()));
            case FINDINGS_OPENED -> each(words(Finding.Kind.values()));
            case REPAIRS_ENDED ->
                pairs(words(RepairKind.values()), List.of("verified", "skipped", "failed", "rejected"));
            case WEBHOOK_ATTEMPTS -> each(List.of("delivered", "retried", "dropped"));
        };
    }

    private static List<String> words(Enum<?>[] constants) {
        return Stream.of(constants).map(Words::of).toList();
    }

    private static Stream<List<String>> each(List<String> values) {
        return values.stream().map(List::of);
    }

    private static Stream<List<String>> pairs(List<String> firsts, List<String> seconds) {
        return firsts.stream().flatMap(first -> seconds.stream().map(second -> List.of(first, second)));
    }

    @Override
    public void count(Counter counter, String... labels) {
        requireNonNull(counters.get(counter)).labels(labels).inc();
    }

    /** Once for each request, when it ends. */
    public void ended(RequestTrace trace) {
        String operation = Words.of(trace.operation());
        count(Counter.REQUESTS_ENDED, operation);
        // One step can pass through several services.
        trace.spans().stream()
                .collect(Collectors.groupingBy(
                        RequestTrace.Span::step,
                        Collectors.summingDouble(span -> Gauges.seconds(
                                span.startedAt(), requireNonNullElse(span.endedAt(), span.startedAt())))))
                .forEach((step, seconds) -> steps.labels(operation, step).observe(seconds));
    }

    public void changed(FindingChange change) {
        Finding finding = change.finding();
        if (change.change() == FindingChange.Change.OPENED) {
            count(Counter.FINDINGS_OPENED, Words.of(finding.kind()));
        } else if (change.change() == FindingChange.Change.RESOLVED) {
            openFor.labels(Words.of(finding.kind())).observe(Gauges.seconds(finding.openedAt(), change.at()));
        }
    }

    Reply scrape(StatusReport status, Overview overview, Optional<List<StackView>> stacks, Optional<Spot> spot) {
        var families = new ArrayList<MetricFamilySamples>(Gauges.of(status));
        families.addAll(Gauges.of(overview.deadlines()));
        families.addAll(Gauges.of(overview, Instant.now()));
        stacks.map(Gauges::ofStacks).ifPresent(families::add);
        spot.map(SpotGauges::of).ifPresent(families::addAll);
        families.addAll(ProcessGauges.of(status));
        families.addAll(Collections.list(registry.filteredMetricFamilySamples(name -> !name.endsWith("_created"))));
        families.sort(Comparator.comparing(family -> family.name));
        var text = new StringWriter();
        try {
            TextFormat.write004(text, Collections.enumeration(families));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Reply.text(TextFormat.CONTENT_TYPE_004, text.toString());
    }
}
