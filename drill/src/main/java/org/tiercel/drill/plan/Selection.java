package org.tiercel.drill.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Ids;

/**
 * Which plans to take. An empty set leaves none out.
 *
 * @param sample null for all that pass the filters
 */
public record Selection(
        Set<Request> requests,
        Set<Fault> faults,
        Set<String> victims,
        @Nullable Integer sample,
        long seed) {
    /**
     * A sample spreads over requests, faults and victims, or it would be mostly the conductor's SQL. Each next plan is
     * one whose request, fault and victim have come up least, so a smaller sample is the start of a larger one, and a
     * run that is stopped has tried some of each.
     */
    public List<Plan> of(List<Plan> plans) {
        var left = plans.stream()
                .filter(plan -> requests.isEmpty() || requests.contains(plan.request()))
                .filter(plan -> faults.isEmpty() || faults.contains(plan.fault()))
                .filter(plan -> victims.isEmpty() || victims.contains(plan.victim()))
                .distinct()
                .toList();
        // By a hash of its own, so that one plan more or less moves no other.
        var lots = new TreeMap<String, Plan>();
        left.forEach(plan -> lots.put(Ids.of("lot", seed, plan.id()) + plan.id(), plan));
        var pool = new ArrayList<>(lots.values());
        var drawn = new HashMap<Object, Integer>();
        var chosen = new ArrayList<Plan>();
        while (!pool.isEmpty() && (sample == null || chosen.size() < sample)) {
            Plan next = Collections.min(
                    pool,
                    Comparator.comparingInt(plan -> traits(plan)
                            .mapToInt(trait -> drawn.getOrDefault(trait, 0))
                            .sum()));
            traits(next).forEach(trait -> drawn.merge(trait, 1, Integer::sum));
            pool.remove(next);
            chosen.add(next);
        }
        return chosen;
    }

    private static Stream<Object> traits(Plan plan) {
        return Stream.of(plan.request(), plan.fault(), plan.victim());
    }
}
