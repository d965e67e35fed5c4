package org.tiercel.trials.scale;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.TreeMap;
import org.tiercel.bus.Json;

/** Stops Tiercel while the cloud and Kafka go on and a compute crashes, and starts it again. Arguments: a folder, hosts, minutes. */
public final class OutageBenchmark {
    private static final Duration BEFORE = Duration.ofSeconds(30);

    /** Longer than any wait after which the rules take a cast for lost, or a service for silent. */
    private static final Duration AFTER = Duration.ofSeconds(90);

    private OutageBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        var figures = new TreeMap<String, Number>();
        try (var stage = new Stage(Path.of(arguments[0]), Integer.parseInt(arguments[1]), true)) {
            figures.put("baseline", stage.start());
            Thread.sleep(BEFORE.toMillis());
            stage.stop();
            System.err.println("Tiercel is stopped");
            long requests = stage.users.requests.sum();
            long beats = stage.spies.beats.sum();
            stage.crash("compute-2", System.nanoTime());
            Thread.sleep(Duration.ofMinutes(Integer.parseInt(arguments[2])).toMillis());
            figures.put("requests_missed", stage.users.requests.sum() - requests);
            figures.put("beats_missed", stage.spies.beats.sum() - beats);

            long began = System.nanoTime();
            figures.put("watching", stage.start());
            Stage.await(() -> stage.judge.unreported() == 0, AFTER);
            figures.put("figure", (System.nanoTime() - began) / 1e9);
            System.err.println("Tiercel is back");
            Thread.sleep(AFTER.toMillis());
            stage.settle(List.of("compute-2"));
            figures.putAll(stage.judge.verdict());
        }
        System.out.println(Json.MAPPER.writeValueAsString(figures));
    }
}
