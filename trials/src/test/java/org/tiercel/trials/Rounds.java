package org.tiercel.trials;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.tiercel.bus.Json;

/** Lets a benchmark's contenders take turns. */
public final class Rounds {
    private Rounds() {}

    /** Prints the median of each as one line of JSON. A round before the first is a warm-up. */
    public static void play(int rounds, Map<String, Callable<Double>> contenders) throws Exception {
        var rates = new LinkedHashMap<String, List<Double>>();
        for (int round = 0; round <= rounds; round++) {
            for (var contender : new TreeMap<>(contenders).entrySet()) {
                double rate = contender.getValue().call();
                System.err.printf(
                        "%s, %s: %.0f a second%n", round == 0 ? "Warm-up" : "Round " + round, contender.getKey(), rate);
                if (round > 0) {
                    rates.computeIfAbsent(contender.getKey(), unused -> new ArrayList<>())
                            .add(rate);
                }
            }
        }
        var medians = Json.MAPPER.createObjectNode();
        rates.forEach(
                (name, own) -> medians.put(name, own.stream().sorted().toList().get(own.size() / 2)));
        System.out.println(medians);
    }
}
