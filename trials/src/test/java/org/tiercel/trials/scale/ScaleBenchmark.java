package org.tiercel.trials.scale;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.tiercel.bus.Json;

/**
 * Crashes one compute after another. Arguments: a folder, hosts, minutes, the milliseconds between two crashes, and
 * the hosts whose users' requests are made.
 */
public final class ScaleBenchmark {
    /** Each spy lists its guests once a minute, and Tiercel keeps those lists. */
    private static final Duration WARM_UP = Duration.ofSeconds(90);

    /** Deleted servers are the simulator's to forget, and would be weighed with Tiercel. */
    private static final Duration CLOUD_REMEMBERS = Duration.ofMinutes(5);

    private static final int DEAD_AT_ONCE = 5;

    /** The heap is measured before the first, and after each. */
    private static final int FEWEST_LAPS = 6;

    private static final Duration LONGEST_LAP = Duration.ofMinutes(5);

    private final Stage stage;
    private final Duration crashEvery;
    private int crashed;
    private Heap heap;

    private ScaleBenchmark(Stage stage, Duration crashEvery) {
        this.stage = stage;
        this.crashEvery = crashEvery;
    }

    public static void main(String[] arguments) throws Exception {
        var figures = new TreeMap<String, Number>();
        try (var stage = new Stage(Path.of(arguments[0]), Integer.parseInt(arguments[1]), false)) {
            new ScaleBenchmark(stage, Duration.ofMillis(Integer.parseInt(arguments[3])))
                    .run(Duration.ofMinutes(Integer.parseInt(arguments[2])), Integer.parseInt(arguments[4]), figures);
        }
        System.out.println(Json.MAPPER.writeValueAsString(figures));
    }

    private void run(Duration time, int busyAs, Map<String, Number> figures) throws Exception {
        heap = Heap.weigh();
        figures.put("heap_mb_simulator", heap.total());
        figures.put("start_s", stage.start(busyAs));
        System.err.printf(
                "Watching %d hosts after %.0f s%n",
                stage.hosts, figures.get("start_s").doubleValue());
        Thread.sleep(WARM_UP.toMillis());
        weigh(0, figures);
        Usage first = Usage.of(stage);
        long laps = Math.max(FEWEST_LAPS, time.dividedBy(LONGEST_LAP));
        figures.put("laps", laps);
        for (int lap = 1; lap <= laps; lap++) {
            crashFor(time.dividedBy(laps));
            weigh(lap, figures);
            System.err.printf(
                    "99%% of crashes reported within %.0f ms; %s%n", stage.judge.delay(99), stage.judge.verdict());
        }
        figures.putAll(Usage.of(stage).ratesSince(first));
        figures.putAll(stage.judge.verdict());
        figures.put("median", stage.judge.delay(50));
        figures.put("p99", stage.judge.delay(99));
        figures.put("slowest", stage.judge.delay(100));
    }

    /** The collection that this forces is no part of a real run, so no crash is timed across it. */
    private void weigh(int lap, Map<String, Number> figures) throws Exception {
        Heap earlier = heap;
        stage.cloud.purgeHistory(CLOUD_REMEMBERS);
        heap = Heap.weigh();
        figures.put("heap_mb_" + lap, heap.total());
        System.err.printf("%.0f MB of the heap is live. Grown most: %s%n", heap.total(), heap.growthSince(earlier));
        TimeUnit.SECONDS.sleep(3);
    }

    /** Those with even numbers take turns. */
    private void crashFor(Duration time) throws InterruptedException {
        var dead = new ArrayDeque<String>();
        long began = System.nanoTime();
        for (long after = 0; after < time.toNanos(); after += crashEvery.toNanos()) {
            Stage.sleepUntil(began + after);
            String host = "compute-" + (2 + 2 * (crashed++ % (stage.hosts / 2)));
            if (stage.judge.awaitsReportOf(host)) {
                continue; // Its finding would be taken for that of the next crash.
            }
            stage.crash(host, began + after);
            dead.add(host);
            if (dead.size() > DEAD_AT_ONCE) {
                stage.mend(dead.remove());
            }
        }
        Stage.await(() -> stage.judge.unreported() == 0, Duration.ofSeconds(10));
        stage.settle(dead);
    }
}
