package org.tiercel.app.drill;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.drill.plan.Fault;
import org.tiercel.drill.plan.Plan;
import org.tiercel.drill.plan.Request;
import org.tiercel.drill.plan.Selection;
import picocli.CommandLine.Option;

/** The options that choose among plans. */
final class Filters {
    @Option(
            names = "--request",
            split = ",",
            paramLabel = "NAME",
            description = "Only these, of " + RecordCommand.NAMES + ".")
    private List<String> requests = new ArrayList<>();

    @Option(names = "--fault", split = ",", paramLabel = "NAME", description = "Only these faults, such as lost-cast.")
    private List<String> faults = new ArrayList<>();

    @Option(
            names = "--victim",
            split = ",",
            paramLabel = "ROLE",
            description = "Only faults in these, such as nova-conductor or hypervisor.")
    private List<String> victims = new ArrayList<>();

    @Option(
            names = "--sample",
            paramLabel = "N",
            description = "Only so many, spread over requests, faults and victims.")
    private @Nullable Integer sample;

    @Option(names = "--seed", paramLabel = "S", description = "Chooses the sample. Default: 1.")
    private long seed = 1;

    List<Plan> choose(List<Plan> plans) throws BadInput {
        if (sample != null && sample < 1) {
            throw new BadInput("--sample must be 1 or more.");
        }
        var known = plans.stream().map(Plan::victim).collect(Collectors.toCollection(TreeSet::new));
        for (String victim : victims) {
            if (!known.contains(victim)) {
                throw unknown("--victim", victim, known.stream());
            }
        }
        List<Plan> chosen = new Selection(
                        constants("--request", requests, Request.class),
                        constants("--fault", faults, Fault.class),
                        Set.copyOf(victims),
                        sample,
                        seed)
                .of(plans);
        if (chosen.isEmpty()) {
            throw new BadInput("None of the " + Words.count(plans.size(), "plan") + " passes these filters.");
        }
        return chosen;
    }

    static <E extends Enum<E>> Set<E> constants(String option, List<String> names, Class<E> type) throws BadInput {
        var all = EnumSet.allOf(type);
        var chosen = EnumSet.noneOf(type);
        for (String name : names) {
            chosen.add(all.stream()
                    .filter(constant -> Words.of(constant).equalsIgnoreCase(name.strip()))
                    .findAny()
                    .orElseThrow(() -> unknown(option, name, all.stream().map(Words::of))));
        }
        return chosen;
    }

    private static BadInput unknown(String option, String given, Stream<String> choices) {
        return new BadInput(Words.printable("%s is %s, but must be one of %s."
                .formatted(option, Words.shorten(given, 40), choices.collect(Collectors.joining(", ")))));
    }
}
