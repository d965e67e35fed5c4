package org.tiercel.app.drill;

import java.io.IOException;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.tiercel.app.Exit;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.drill.plan.Graph;
import org.tiercel.drill.plan.Plan;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "plan", description = "Write a plan for each recorded message and each fault. Leaves the cloud alone.")
final class PlanCommand extends Step {
    @Mixin
    private Filters filters = new Filters();

    @Override
    int take() throws BadInput, IOException {
        var faults = settings().faults();
        List<Graph> graphs = folder().graphs();
        if (graphs.isEmpty()) {
            throw new BadInput(Words.printable(dir + " holds no graph. First run 'tiercel drill record'."));
        }
        List<Plan> all = graphs.stream()
                .flatMap(graph -> Plan.all(graph, faults).stream())
                .toList();
        List<Plan> chosen = filters.choose(all);
        folder().save(chosen);
        say("Wrote %d of %s to %s".formatted(chosen.size(), Words.count(all.size(), "plan"), folder().plans()));
        say("  Requests: " + tally(chosen, plan -> Words.of(plan.request())));
        say("  Faults:   " + tally(chosen, plan -> Words.of(plan.fault())));
        say("  Victims:  " + tally(chosen, Plan::victim));
        return Exit.SUCCESS;
    }

    private static String tally(List<Plan> plans, Function<Plan, String> by) {
        return plans.stream()
                .collect(Collectors.groupingBy(by, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(entry -> entry.getKey() + " " + entry.getValue())
                .collect(Collectors.joining(", "));
    }
}
