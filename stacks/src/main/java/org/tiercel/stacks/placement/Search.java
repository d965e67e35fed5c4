package org.tiercel.stacks.placement;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.stacks.placement.Problem.Item;
import org.tiercel.stacks.placement.Problem.Site;
import org.tiercel.stacks.template.Constraint;

/**
 * A complete search, by branch and bound over the number of pairs that break a soft constraint.
 *
 * <p>Each choice narrows the sites left to the other items. The item with the fewest goes next, weighted by how often
 * it has been in a dead end, and the search starts over with ever more patience, so that a small impossible corner
 * is soon tried first and not once for every arrangement of the rest.
 */
final class Search {
    private static final int NOWHERE = -1;
    private static final int FIRST_PATIENCE = 50;

    /** @param byLabel the sites that have each label of its level */
    private record Rule(Constraint constraint, List<Integer> members, Map<String, BitSet> byLabel) {}

    private final Problem problem;
    private final List<Rule> rules = new ArrayList<>();
    private final long[][] demand;
    private final long[][] free;
    private final BitSet[] initial;
    private final int[] likeness;
    private final int[] at;
    private final int[] load;
    private final int[] deadEnds;
    private int @Nullable [] best;
    private int bestCost = Integer.MAX_VALUE;
    private long patience;
    private long deadline;
    private Duration polish = Duration.ZERO;

    Search(Problem problem) {
        this.problem = problem;
        List<String> classes = problem.items().stream()
                .flatMap(item -> item.demand().keySet().stream())
                .distinct()
                .sorted()
                .toList();
        demand = problem.items().stream()
                .map(item -> amounts(item.demand(), classes))
                .toArray(long[][]::new);
        free = problem.sites().stream()
                .map(site -> amounts(site.free(), classes))
                .toArray(long[][]::new);
        at = new int[demand.length];
        Arrays.fill(at, NOWHERE);
        deadEnds = new int[demand.length];
        load = new int[free.length];
        initial = new BitSet[demand.length];
        Arrays.setAll(
                initial,
                item -> sitesWhere(site ->
                        problem.items().get(item).sites().contains(site(site).name()) && fits(item, site)));
        List<String> names = problem.items().stream().map(Item::name).toList();
        var levels = new HashMap<String, Map<String, BitSet>>();
        for (Constraint constraint : problem.constraints()) {
            var rule = new Rule(
                    constraint,
                    constraint.members().stream().map(names::indexOf).toList(),
                    levels.computeIfAbsent(constraint.level(), this::byLabel));
            rules.add(rule);
            if (!constraint.soft()) {
                BitSet labelled = having(rule, rule.byLabel().keySet());
                rule.members().forEach(item -> initial[item].and(labelled));
            }
        }
        var classesOfSites = new HashMap<List<Object>, Integer>();
        likeness = IntStream.range(0, free.length)
                .map(site -> classesOfSites.computeIfAbsent(signature(site, levels), unused -> site))
                .toArray();
    }

    /**
     * @param polish how long to look for a better placement, once there is one
     * @return whether nothing was left untried
     */
    boolean run(Duration limit, Duration polish) {
        this.polish = polish;
        deadline = System.nanoTime() + limit.toNanos();
        for (long allowed = FIRST_PATIENCE; System.nanoTime() - deadline < 0; allowed *= 2) {
            patience = allowed;
            if (descend(initial, 0) || bestCost == 0) {
                return true;
            }
        }
        return false;
    }

    Optional<Solver.Placement> best() {
        int[] found = best;
        if (found == null) {
            return Optional.empty();
        }
        var sites = new LinkedHashMap<String, String>();
        var broken = new LinkedHashMap<Constraint, Integer>();
        for (int item = 0; item < at.length; item++) {
            for (Rule rule : rulesOf(item, true)) {
                broken.merge(rule.constraint(), breaks(rule, found[item]), Integer::sum);
            }
            at[item] = found[item];
            sites.put(problem.items().get(item).name(), site(found[item]).name());
        }
        Arrays.fill(at, NOWHERE);
        broken.values().removeIf(pairs -> pairs == 0);
        return Optional.of(new Solver.Placement(sites, broken));
    }

    /** Returns whether it tried everything below this point. */
    private boolean descend(BitSet[] domains, int cost) {
        int item = choose(domains);
        if (item == NOWHERE) {
            if (best == null) {
                deadline = System.nanoTime() + polish.toNanos();
            }
            best = at.clone();
            bestCost = cost;
            return true;
        }
        if (!domains[item].isEmpty() && hasRoom(domains)) {
            int[] added = costs(item, domains[item]);
            var triedEmpty = new HashSet<Integer>();
            for (int site : domains[item].stream()
                    .boxed()
                    .sorted(Comparator.<Integer>comparingInt(one -> added[one])
                            .thenComparingLong(one -> -room(item, one)))
                    .toList()) {
                if (cost + added[site] >= bestCost) {
                    break;
                }
                if (load[site] == 0 && !triedEmpty.add(likeness[site])) {
                    continue;
                }
                move(item, site, 1);
                boolean whole = descend(narrowed(domains, item, site), cost + added[site]);
                move(item, site, -1);
                if (!whole) {
                    return false;
                }
            }
        }
        deadEnds[item]++;
        return bestCost == 0 || (--patience > 0 && System.nanoTime() - deadline < 0);
    }

    private int choose(BitSet[] domains) {
        int chosen = NOWHERE;
        double least = Double.MAX_VALUE;
        for (int item = 0; item < at.length; item++) {
            double freedom = domains[item].cardinality() / (1.0 + deadEnds[item]);
            if (at[item] == NOWHERE
                    && (freedom < least || (freedom == least && Arrays.compare(demand[item], demand[chosen]) > 0))) {
                chosen = item;
                least = freedom;
            }
        }
        return chosen;
    }

    /** Counts what trying one by one would take for ever to find: too little room in all, or more pigeons than holes. */
    private boolean hasRoom(BitSet[] domains) {
        var unplaced = IntStream.range(0, at.length)
                .filter(item -> at[item] == NOWHERE)
                .boxed()
                .toList();
        BitSet open = union(domains, unplaced);
        for (int index = 0; index < demand[0].length; index++) {
            int resource = index;
            if (unplaced.stream().mapToLong(item -> demand[item][resource]).sum()
                    > open.stream().mapToLong(site -> free[site][resource]).sum()) {
                return false;
            }
        }
        for (Rule rule : rules) {
            var pigeons =
                    rule.members().stream().filter(item -> at[item] == NOWHERE).toList();
            if (!rule.constraint().soft()
                    && !rule.constraint().together()
                    && rule.byLabel().values().stream()
                                    .filter(union(domains, pigeons)::intersects)
                                    .limit(pigeons.size())
                                    .count()
                            < pigeons.size()) {
                pigeons.forEach(item -> deadEnds[item]++);
                return false;
            }
        }
        return true;
    }

    private BitSet[] narrowed(BitSet[] domains, int item, int site) {
        var next = new BitSet[domains.length];
        for (int other = 0; other < at.length; other++) {
            next[other] = (BitSet) domains[other].clone();
            if (!fits(other, site)) {
                next[other].clear(site);
            }
        }
        for (Rule rule : rulesOf(item, false)) {
            var labels = new HashSet<>(labels(rule, site));
            if (rule.constraint().together()) {
                rule.members().stream()
                        .filter(other -> at[other] != NOWHERE)
                        .forEach(other -> labels.retainAll(labels(rule, at[other])));
            }
            BitSet sharing = having(rule, labels);
            for (int other : rule.members()) {
                if (rule.constraint().together()) {
                    next[other].and(sharing);
                } else {
                    next[other].andNot(sharing);
                }
            }
        }
        return next;
    }

    private int[] costs(int item, BitSet sites) {
        var costs = new int[free.length];
        rulesOf(item, true).forEach(rule -> sites.stream().forEach(site -> costs[site] += breaks(rule, site)));
        return costs;
    }

    /** With how many of the members that are placed one more at this site would break the rule. */
    private int breaks(Rule rule, int site) {
        BitSet sharing = having(rule, labels(rule, site));
        int pairs = 0;
        for (int other : rule.members()) {
            if (at[other] != NOWHERE
                    && (sharing.get(at[other]) != rule.constraint().together()
                            || sharing.isEmpty()
                            || labels(rule, at[other]).isEmpty())) {
                pairs++;
            }
        }
        return pairs;
    }

    /** @param sign 1 to place it, and -1 to take it back */
    private void move(int item, int site, int sign) {
        at[item] = sign > 0 ? site : NOWHERE;
        load[site] += sign;
        for (int resource = 0; resource < demand[item].length; resource++) {
            free[site][resource] -= sign * demand[item][resource];
        }
    }

    private boolean fits(int item, int site) {
        return room(item, site) > 0;
    }

    /** How many such items the site could still take. */
    private long room(int item, int site) {
        long room = Long.MAX_VALUE;
        for (int resource = 0; resource < demand[item].length; resource++) {
            if (demand[item][resource] > 0) {
                room = Math.min(room, free[site][resource] / demand[item][resource]);
            }
        }
        return room;
    }

    /** Two empty sites with one signature can swap places in any placement, so only one is tried. */
    private List<Object> signature(int site, Map<String, Map<String, BitSet>> levels) {
        var signature = new ArrayList<Object>(List.of(
                Arrays.toString(free[site]),
                Stream.of(initial).map(sites -> sites.get(site)).toList()));
        levels.forEach((level, byLabel) -> {
            signature.add(site(site).labels(level).isEmpty());
            signature.add(site(site).labels(level).stream()
                    .filter(label -> requireNonNull(byLabel.get(label)).cardinality() > 1)
                    .collect(Collectors.toSet()));
        });
        return signature;
    }

    private Map<String, BitSet> byLabel(String level) {
        var sites = new HashMap<String, BitSet>();
        IntStream.range(0, free.length)
                .forEach(site -> site(site)
                        .labels(level)
                        .forEach(label -> sites.computeIfAbsent(label, unused -> new BitSet())
                                .set(site)));
        return sites;
    }

    private List<Rule> rulesOf(int item, boolean soft) {
        return rules.stream()
                .filter(rule ->
                        rule.constraint().soft() == soft && rule.members().contains(item))
                .toList();
    }

    private Set<String> labels(Rule rule, int site) {
        return site(site).labels(rule.constraint().level());
    }

    private Site site(int index) {
        return problem.sites().get(index);
    }

    private BitSet sitesWhere(IntPredicate test) {
        return IntStream.range(0, free.length).filter(test).collect(BitSet::new, BitSet::set, BitSet::or);
    }

    private static BitSet having(Rule rule, Set<String> labels) {
        var sites = new BitSet();
        labels.forEach(label -> sites.or(requireNonNull(rule.byLabel().get(label))));
        return sites;
    }

    private static BitSet union(BitSet[] domains, List<Integer> items) {
        return items.stream().map(item -> domains[item]).collect(BitSet::new, BitSet::or, BitSet::or);
    }

    private static long[] amounts(Map<String, Long> byClass, List<String> classes) {
        return classes.stream()
                .mapToLong(name -> Math.max(0, byClass.getOrDefault(name, 0L)))
                .toArray();
    }
}
