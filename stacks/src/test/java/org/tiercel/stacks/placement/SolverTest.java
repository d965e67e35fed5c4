package org.tiercel.stacks.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.tiercel.core.BadInput;
import org.tiercel.stacks.placement.Problem.Item;
import org.tiercel.stacks.placement.Problem.Site;
import org.tiercel.stacks.template.Constraint;

class SolverTest {
    private static Site site(String name, long room, String zone, String... aggregates) {
        return new Site(
                name,
                Map.of("RAM", room),
                Map.of("host", Set.of(name), "zone", Set.of(zone), "aggregate", Set.of(aggregates)));
    }

    private static List<Item> items(List<Site> sites, long... sizes) {
        var names = sites.stream().map(Site::name).collect(Collectors.toSet());
        return IntStream.range(0, sizes.length)
                .mapToObj(item -> new Item("i" + item, Map.of("RAM", sizes[item]), names))
                .toList();
    }

    private static Constraint hard(String name, boolean together, String level, IntStream members) {
        return new Constraint(
                name,
                together,
                level,
                false,
                members.mapToObj(item -> "i" + item).toList(),
                "line 1");
    }

    @Test
    void placesWhatOneByOneCannot() throws BadInput {
        // Alone, i0 goes to the roomiest host, which is the only one that the pair fits on.
        var sites = List.of(site("big", 4, "a"), site("small", 3, "a"));
        var problem =
                new Problem(sites, items(sites, 2, 2, 2), List.of(hard("pair", true, "host", IntStream.of(1, 2))));

        assertThat(Solver.place(problem, Duration.ofMinutes(4)).sites())
                .isEqualTo(Map.of("i0", "small", "i1", "big", "i2", "big"));
    }

    @Test
    void namesOnlyTheConstraintsThatConflictAmongAThousandHosts() {
        var sites = IntStream.range(0, 1000)
                .mapToObj(host -> site("h" + host, 100 + host, "z" + host % 3))
                .toList();
        var problem = new Problem(
                sites,
                items(sites, LongStream.generate(() -> 1).limit(200).toArray()),
                List.of(
                        hard("innocent", false, "host", IntStream.range(0, 190)),
                        hard("near", true, "host", IntStream.of(197, 198)),
                        hard("nearer", true, "host", IntStream.of(198, 199)),
                        hard("far", false, "zone", IntStream.of(197, 199))));

        assertThatThrownBy(() -> Solver.place(problem, Duration.ofMinutes(4)))
                .hasMessageContainingAll("near (line 1)", "nearer (", "far (")
                .hasMessageNotContaining("innocent");
    }

    @Test
    void countsPigeonsInsteadOfTryingThem() {
        var sites = IntStream.range(0, 40)
                .mapToObj(host -> site("h" + host, 100 + host, "z"))
                .toList();
        var problem = new Problem(
                sites,
                items(sites, LongStream.generate(() -> 1).limit(41).toArray()),
                List.of(hard("all", false, "host", IntStream.range(0, 41))));

        assertThatThrownBy(() -> Solver.place(problem, Duration.ofMinutes(4)))
                .hasMessageStartingWith("No placement exists")
                .hasMessageContaining("all (");
    }

    @Test
    void agreesWithBruteForceOnWhetherAndHowWell() {
        var outcomes = new TreeMap<Integer, Integer>();
        for (int seed = 0; seed < Integer.getInteger("seeds", 2000); seed++) {
            Problem problem = draw(new Random(seed));
            int best = bruteForce(problem, new ArrayList<>());
            var search = new Search(problem);

            assertThat(search.run(Duration.ofMinutes(1), Duration.ofMinutes(1))).isTrue();
            assertThat(search.best()
                            .map(found -> cost(
                                    problem,
                                    found.sites().values().stream()
                                            .map(name -> problem.sites().stream()
                                                    .filter(site -> site.name().equals(name))
                                                    .findAny()
                                                    .orElseThrow())
                                            .toList()))
                            .orElse(Integer.MAX_VALUE))
                    .as("seed " + seed)
                    .isEqualTo(best);
            search.best()
                    .ifPresent(found -> assertThat(found.broken().values().stream()
                                    .mapToInt(pairs -> pairs)
                                    .sum())
                            .isEqualTo(best));
            outcomes.merge(best == Integer.MAX_VALUE ? -1 : Math.min(best, 1), 1, Integer::sum);
        }
        assertThat(outcomes.values())
                .as("impossible, perfect and imperfect cases")
                .hasSize(3)
                .allMatch(count -> count > 100);
    }

    private static Problem draw(Random random) {
        var sites = IntStream.range(0, 2 + random.nextInt(3))
                .mapToObj(host -> site(
                        "h" + host,
                        3 + random.nextInt(3),
                        "z" + random.nextInt(2),
                        Stream.of("a", "b", "c")
                                .filter(name -> random.nextBoolean())
                                .toArray(String[]::new)))
                .toList();
        var items = IntStream.range(0, 2 + random.nextInt(4))
                .mapToObj(item -> new Item(
                        "i" + item,
                        Map.of("RAM", (long) random.nextInt(4)),
                        sites.stream()
                                .map(Site::name)
                                .filter(name -> random.nextInt(8) > 0)
                                .collect(Collectors.toSet())))
                .toList();
        var constraints = IntStream.range(0, 1 + random.nextInt(3))
                .mapToObj(number -> new Constraint(
                        "c" + number,
                        random.nextBoolean(),
                        List.of("host", "zone", "aggregate").get(random.nextInt(3)),
                        random.nextBoolean(),
                        items.stream()
                                .map(Item::name)
                                .filter(name -> random.nextInt(3) > 0)
                                .toList(),
                        ""))
                .filter(constraint -> constraint.members().size() > 1)
                .toList();
        return new Problem(sites, items, constraints);
    }

    private static int bruteForce(Problem problem, List<Site> chosen) {
        return chosen.size() == problem.items().size()
                ? cost(problem, chosen)
                : problem.sites().stream()
                        .mapToInt(site -> bruteForce(
                                problem,
                                Stream.concat(chosen.stream(), Stream.of(site)).toList()))
                        .min()
                        .orElseThrow();
    }

    /** The manual's meaning of each constraint. The largest int where the placement is not allowed. */
    private static int cost(Problem problem, List<Site> chosen) {
        var used = new HashMap<Site, Long>();
        for (int item = 0; item < chosen.size(); item++) {
            Site site = chosen.get(item);
            if (used.merge(site, problem.items().get(item).demand().get("RAM"), Long::sum)
                            > site.free().get("RAM")
                    || !problem.items().get(item).sites().contains(site.name())) {
                return Integer.MAX_VALUE;
            }
        }
        int cost = 0;
        for (Constraint constraint : problem.constraints()) {
            var labels = constraint.members().stream()
                    .map(name -> chosen.get(Integer.parseInt(name.substring(1))).labels(constraint.level()))
                    .toList();
            int pairs = 0;
            for (int one = 0; one < labels.size(); one++) {
                for (Set<String> other : labels.subList(0, one)) {
                    pairs += other.isEmpty()
                                    || labels.get(one).isEmpty()
                                    || Collections.disjoint(other, labels.get(one)) == constraint.together()
                            ? 1
                            : 0;
                }
            }
            boolean allShare =
                    labels.get(0).stream().anyMatch(label -> labels.stream().allMatch(set -> set.contains(label)));
            if (!constraint.soft() && (pairs > 0 || (constraint.together() && !allShare))) {
                return Integer.MAX_VALUE;
            }
            cost += pairs;
        }
        return cost;
    }
}
