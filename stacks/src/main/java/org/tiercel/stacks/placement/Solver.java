package org.tiercel.stacks.placement;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.stacks.template.Constraint;

/** Places all of a problem's items at once, or says why that cannot be done. */
public final class Solver {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final Duration POLISH = Duration.ofMillis(500);

    /**
     * @param sites by item
     * @param broken for each soft constraint that is not kept, how many pairs of its members break it
     */
    public record Placement(Map<String, String> sites, Map<Constraint, Integer> broken) {}

    private Solver() {}

    public static Placement place(Problem problem) throws BadInput {
        return place(problem, PATIENCE);
    }

    static Placement place(Problem problem, Duration patience) throws BadInput {
        var search = new Search(problem);
        boolean complete = search.run(patience, POLISH);
        Optional<Placement> best = search.best();
        if (best.isPresent()) {
            return best.get();
        }
        if (!complete) {
            throw new BadInput("No placement was found in " + Words.of(patience)
                    + ", though there may be one. Free some capacity, or make a constraint soft.");
        }
        List<Constraint> conflict = conflict(problem, patience);
        throw new BadInput(
                conflict.isEmpty()
                        ? "No placement exists: even with no constraint, the hosts have too little room for "
                                + Words.shorten(
                                        problem.items().stream()
                                                .map(Problem.Item::name)
                                                .collect(Collectors.joining(", ")),
                                        200)
                                + "."
                        : conflict.stream()
                                .map(constraint -> "\n  " + Words.printable(constraint.describe()))
                                .collect(Collectors.joining(
                                        "",
                                        "No placement exists. With the hosts, the free room and the resources that already stand, "
                                                + (conflict.size() == 1
                                                        ? "this constraint cannot hold:"
                                                        : "these constraints cannot all hold:"),
                                        "")));
    }

    /** Drops each hard constraint without which there is still no placement. */
    private static List<Constraint> conflict(Problem problem, Duration patience) {
        var hard = problem.constraints().stream()
                .filter(constraint -> !constraint.soft())
                .toList();
        var needed = new ArrayList<>(hard);
        for (Constraint constraint : hard) {
            var rest =
                    needed.stream().filter(other -> !other.equals(constraint)).toList();
            var members =
                    rest.stream().flatMap(other -> other.members().stream()).collect(Collectors.toSet());
            // Most conflicts show among the members alone, who are fewer.
            var alone = new Problem(
                    problem.sites(),
                    problem.items().stream()
                            .filter(item -> members.contains(item.name()))
                            .toList(),
                    rest);
            Duration share = patience.dividedBy(hard.size());
            if (isImpossible(alone, share) || isImpossible(problem.with(rest), share)) {
                needed.remove(constraint);
            }
        }
        return needed;
    }

    private static boolean isImpossible(Problem problem, Duration patience) {
        var search = new Search(problem);
        return search.run(patience, Duration.ZERO) && search.best().isEmpty();
    }
}
