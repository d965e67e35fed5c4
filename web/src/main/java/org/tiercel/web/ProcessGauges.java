package org.tiercel.web;

import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.CounterMetricFamily;
import io.prometheus.client.GaugeMetricFamily;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryUsage;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** What Tiercel is, and what it uses. */
final class ProcessGauges {
    private ProcessGauges() {}

    static List<MetricFamilySamples> of(StatusReport status) {
        var runtime = Runtime.getRuntime();
        var info = new GaugeMetricFamily("tiercel_build_info", "Always 1.", List.of("version", "cloud"));
        info.addMetric(List.of(status.version(), status.cloud()), 1);
        Duration cpu = ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
        long collecting = ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(bean -> Math.max(0, bean.getCollectionTime()))
                .sum();
        long live = ManagementFactory.getMemoryPoolMXBeans().stream()
                .flatMap(pool -> Stream.ofNullable(pool.getCollectionUsage()))
                .mapToLong(MemoryUsage::getUsed)
                .sum();
        return List.of(
                info,
                new GaugeMetricFamily("tiercel_start_time_seconds", "When the process started.", (double)
                        status.startedAt().getEpochSecond()),
                new GaugeMetricFamily("tiercel_heap_used_bytes", "Java's heap in use.", (double)
                        (runtime.totalMemory() - runtime.freeMemory())),
                new GaugeMetricFamily(
                        "tiercel_heap_live_bytes", "What its last collections left of it.", (double) live),
                new GaugeMetricFamily(
                        "tiercel_heap_max_bytes", "The most that it may grow to.", (double) runtime.maxMemory()),
                new CounterMetricFamily("tiercel_cpu_seconds_total", "Processor time used.", cpu.toMillis() / 1000.0),
                new CounterMetricFamily(
                        "tiercel_gc_seconds_total", "Time spent collecting garbage.", collecting / 1000.0));
    }
}
