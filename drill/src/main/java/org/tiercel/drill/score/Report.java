package org.tiercel.drill.score;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.tiercel.drill.plan.Plan;
import org.tiercel.drill.trial.Result;

/** The stock cloud beside the one with Tiercel, plan by plan. */
public record Report(Score score, List<Row> rows) {
    /** Each arm is null until it has run, and the verdict's fields are empty until both have. */
    public record Row(
            String id,
            Plan plan,
            @Nullable Result stock,
            @Nullable Result tiercel,
            Verdict.@Nullable Detection detection,
            List<String> falseFindings,
            List<String> wrongRepairs) {}

    public static Report of(List<Result> stock, List<Result> tiercel) {
        var wreckage = new HashSet<String>();
        for (Result result : tiercel) {
            wreckage.addAll(result.aftermath().failedProbes());
            if (!result.lasting().isEmpty()) {
                wreckage.addAll(result.resources());
            }
        }
        Map<Plan, Result> stocks = byPlan(stock);
        Map<Plan, Result> tiercels = byPlan(tiercel);
        var plans = new LinkedHashSet<>(stocks.keySet());
        plans.addAll(tiercels.keySet());
        var verdicts = new ArrayList<Verdict>();
        var rows = new ArrayList<Row>();
        for (Plan plan : plans) {
            Result without = stocks.get(plan);
            Result with = tiercels.get(plan);
            if (without == null || with == null) {
                rows.add(new Row(plan.id(), plan, without, with, null, List.of(), List.of()));
            } else {
                Verdict verdict = new Judge(without, with, wreckage).verdict();
                verdicts.add(verdict);
                rows.add(new Row(
                        plan.id(),
                        plan,
                        without,
                        with,
                        verdict.detection(),
                        verdict.falseFindings(),
                        verdict.wrongRepairs()));
            }
        }
        return new Report(Score.of(plans.size(), stock, tiercel, verdicts), rows);
    }

    private static Map<Plan, Result> byPlan(List<Result> results) {
        var map = new LinkedHashMap<Plan, Result>();
        results.forEach(result -> map.put(result.plan(), result));
        return map;
    }
}
