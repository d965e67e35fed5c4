package org.tiercel.trials.scale;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.Comparator;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.management.JMException;
import javax.management.ObjectName;

/** What is left of the heap after a full collection, in millions of bytes for each class. */
record Heap(Map<String, Double> classes) {
    private static final Pattern ROW = Pattern.compile("(?m)^ *\\d+: +\\d+ +(\\d+) +(\\S+)");
    private static final int NAMED = 12;

    /** Java skips the collection while native code holds an array, as it does to compress one. */
    static Heap weigh() throws JMException {
        while (true) {
            long before = fullCollections();
            Heap heap = histogram();
            if (fullCollections() > before) {
                return heap;
            }
        }
    }

    private static long fullCollections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .filter(collector -> collector.getName().matches(".*(MarkSweep|Old).*"))
                .mapToLong(GarbageCollectorMXBean::getCollectionCount)
                .max()
                .orElseThrow();
    }

    private static Heap histogram() throws JMException {
        var histogram = (String) ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("com.sun.management:type=DiagnosticCommand"),
                        "gcClassHistogram",
                        new Object[] {new String[0]},
                        new String[] {String[].class.getName()});
        return new Heap(ROW.matcher(histogram)
                .results()
                .collect(
                        Collectors.toMap(row -> row.group(2), row -> Long.parseLong(row.group(1)) / 1e6, Double::sum)));
    }

    double total() {
        return classes.values().stream().mapToDouble(size -> size).sum();
    }

    /** The classes that have grown most. */
    String growthSince(Heap earlier) {
        return classes.entrySet().stream()
                .map(row -> Map.entry(row.getKey(), row.getValue() - earlier.classes.getOrDefault(row.getKey(), 0.0)))
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .limit(NAMED)
                .map(row -> "%s %+.1f".formatted(row.getKey(), row.getValue()))
                .collect(Collectors.joining(", "));
    }
}
