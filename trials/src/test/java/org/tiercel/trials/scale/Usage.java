package org.tiercel.trials.scale;

import com.sun.management.OperatingSystemMXBean;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** What a stage has used so far. */
record Usage(long nanos, Map<String, Double> totals) {
    static Usage of(Stage stage) {
        var threads = ManagementFactory.getThreadMXBean();
        var totals = new LinkedHashMap<String, Double>();
        totals.put(
                "cores",
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime() / 1e9);
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            totals.merge(
                    "cores_" + part(thread.getName()),
                    Math.max(0, threads.getThreadCpuTime(thread.getId())) / 1e9,
                    Double::sum);
        }
        totals.put("beats_per_s", stage.spies.beats.doubleValue());
        totals.put("requests_per_s", stage.users.requests.doubleValue());
        totals.put("pings_per_s", stage.pings.doubleValue());
        totals.put("calls_per_s", (double) stage.cloud.calls());
        totals.put("orders_per_s", stage.spies.orders.doubleValue());
        totals.put("disk_mb_per_s", size(stage.data.toFile(), "") / 1e6);
        totals.put("events_mb_per_s", size(stage.data.toFile(), ".events-0") / 1e6);
        return new Usage(System.nanoTime(), totals);
    }

    private static String part(String thread) {
        if (thread.contains("simulat")) {
            return "simulator";
        }
        if (thread.startsWith("data-plane-") || thread.startsWith("kafka-log-cleaner")) {
            return "broker";
        }
        return thread.contains("StreamThread") ? "detection" : thread.equals("reading spies") ? "relay" : "other";
    }

    /** Of the logs whose path holds the text. Kafka may delete one meanwhile. */
    private static long size(File file, String text) {
        File[] inside = file.listFiles();
        if (inside != null) {
            return Stream.of(inside).mapToLong(each -> size(each, text)).sum();
        }
        return file.getName().endsWith(".log") && file.getPath().contains(text) ? file.length() : 0;
    }

    Map<String, Double> ratesSince(Usage earlier) {
        var rates = new LinkedHashMap<String, Double>();
        totals.forEach((name, total) ->
                rates.put(name, (total - earlier.totals.getOrDefault(name, 0.0)) * 1e9 / (nanos - earlier.nanos)));
        return rates;
    }
}
