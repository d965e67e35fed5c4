package org.tiercel.stacks.placement;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.tiercel.core.BadInput;
import org.tiercel.stacks.placement.Problem.Item;
import org.tiercel.stacks.placement.Problem.Site;
import org.tiercel.stacks.template.Constraint;

/** For {@code benchmarks/run placement}: prints the seconds of one cold search, and of placing with no constraint. */
public final class PlacementBenchmark {
    private PlacementBenchmark() {}

    public static void main(String[] arguments) throws BadInput {
        var random = new Random(Long.parseLong(arguments[0]));
        var sites = IntStream.range(0, 1000)
                .mapToObj(host -> new Site(
                        "h" + host,
                        Map.of(
                                "VCPU",
                                (long) random.nextInt(24),
                                "MEMORY_MB",
                                1024L * random.nextInt(64),
                                "DISK_GB",
                                (long) random.nextInt(500)),
                        Map.of(
                                "host",
                                Set.of("h" + host),
                                "zone",
                                Set.of("z" + host % 5),
                                "aggregate",
                                Set.of("rack" + host % 50))))
                .toList();
        var everywhere = sites.stream().map(Site::name).collect(Collectors.toSet());
        var items = IntStream.range(0, 200)
                .mapToObj(item -> {
                    long size = 1L << random.nextInt(4);
                    return new Item(
                            "i" + item,
                            Map.of("VCPU", size, "MEMORY_MB", 2048 * size, "DISK_GB", 20 * size),
                            everywhere);
                })
                .toList();
        var constraints =
                new ArrayList<>(List.of(group(false, "host", false, 0, 100), group(false, "aggregate", true, 0, 40)));
        for (int first = 0; first < 100; first += 10) {
            constraints.add(group(true, "zone", false, first, 10));
            constraints.add(group(false, "aggregate", false, 100 + first, 8));
            constraints.add(group(true, "host", false, 108 + first, 2));
        }
        double constrained = seconds(new Problem(sites, items, constraints));
        System.out.println(constrained + " " + seconds(new Problem(sites, items, List.of())));
    }

    private static Constraint group(boolean together, String level, boolean soft, int first, int count) {
        return new Constraint(
                level + first,
                together,
                level,
                soft,
                IntStream.range(first, first + count)
                        .mapToObj(item -> "i" + item)
                        .toList(),
                "");
    }

    private static double seconds(Problem problem) throws BadInput {
        long began = System.nanoTime();
        Solver.place(problem);
        return (System.nanoTime() - began) / 1e9;
    }
}
