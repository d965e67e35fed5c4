package org.tiercel.web;

import static java.util.Objects.requireNonNull;

import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.exporter.common.TextFormat;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.tiercel.core.Counter;
import org.tiercel.core.Deadline;
import org.tiercel.core.Event;
import org.tiercel.core.Finding;
import org.tiercel.core.Meters;
import org.tiercel.core.Words;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.spy.Outcome;

/** Keeps the counters, and writes them for Prometheus. Safe for many threads. */
public final class Metrics implements Meters {
    private final CollectorRegistry registry = new CollectorRegistry();
    private final Map<Counter, io.prometheus.client.Counter> counters = new EnumMap<>(Counter.class);

    public Metrics() {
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

    Reply scrape(StatusReport status, Collection<Deadline> deadlines) {
        var families = new ArrayList<MetricFamilySamples>(Gauges.of(status));
        families.addAll(Gauges.of(deadlines));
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
