package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Finding;
import org.tiercel.core.FindingChange;
import org.tiercel.core.Layer;
import org.tiercel.core.Words;
import org.tiercel.core.spy.Watched.Condition;

/**
 * Random faults, overlapping, against the detectors. {@link Fleet} fails a seed at any false {@code down}, and at any
 * host called unreachable that something could have reached. {@code -Dseeds=N} sets how many, {@code -Dseed=N} the first.
 */
class SeededFaultsTest {
    private static final int SEEDS = Integer.getInteger("seeds", 300);
    private static final int FIRST = Integer.getInteger("seed", 1);

    @Test
    void nothingFalseIsClaimedAndEveryCrashIsReportedOnce() {
        var seen = new ConcurrentSkipListMap<String, Integer>();
        var failures = new ConcurrentSkipListMap<Integer, String>();
        IntStream.range(FIRST, FIRST + SEEDS).parallel().forEach(seed -> {
            // Only a larger cloud leaves beats unstored.
            var fleet = new Fleet(
                    seed % 50 == 0 ? Pulses.FEW + 1 : 3 + seed % 5,
                    seed,
                    seed % 3 == 0 ? Fleet::doubleCheck : plain -> {});
            try {
                play(fleet);
            } catch (AssertionError e) {
                failures.put(seed, "after " + fleet.told() + ": " + e.getMessage());
            }
            fleet.changes.stream()
                    .map(change -> Words.of(change.finding().reason()))
                    .distinct()
                    .forEach(reason -> seen.merge(reason, 1, Integer::sum));
        });
        assertThat(failures.entrySet().stream().limit(5))
                .as("%d seeds failed", failures.size())
                .isEmpty();
        System.out.println(SEEDS + " seeds; how many had each finding: " + seen);
        if (SEEDS >= 100) {
            assertThat(seen)
                    .containsKeys(
                            "process-exited",
                            "process-wedged",
                            "host-fenced",
                            "fence-failed",
                            "host-cut-off",
                            "spy-silent",
                            "mass-failure");
        }
    }

    private static void play(Fleet fleet) {
        Random dice = fleet.dice;
        fleet.fences = true;
        fleet.loss = dice.nextInt(3) * 0.1;
        fleet.jitter = dice.nextInt(3) * 700;
        fleet.hosts.forEach(host -> host.fenceWorks = dice.nextInt(5) > 0);
        for (int faults = 1 + dice.nextInt(7); faults > 0; faults--) {
            inject(
                    fleet,
                    fleet.host(1 + dice.nextInt(fleet.hosts.size())),
                    dice.nextBoolean() ? dice.nextInt(5000) : dice.nextInt(40_000));
            fleet.pass(dice.nextInt(150) / 10.0);
        }
        fleet.pass(42);
        fleet.loss = 0;
        fleet.fences = false;
        fleet.pass(3);
        fleet.hosts.stream().filter(host -> !host.on).forEach(host -> host.powerOn(fleet.now));
        fleet.pass(20);

        assertThat(fleet.open()).as("once all is well").isSubsetOf("mass-failure cloud");
        assertThat(fleet.layers.values()).allMatch(layer -> layer.state() == Layer.State.UP);
        for (Machine host : fleet.hosts) {
            var reported = fleet.changes.stream()
                    .map(FindingChange::finding)
                    .filter(finding -> finding.reason() == Finding.Reason.PROCESS_EXITED
                            && finding.subject().id().equals(host.service().id()))
                    .collect(Collectors.toMap(
                            Finding::id,
                            finding -> finding.cause().replaceAll(".*: (process \\d+) .*", "$1"),
                            (one, same) -> one));
            assertThat(Set.copyOf(reported.values()))
                    .as("the crashes on " + host.name)
                    .isEqualTo(Set.copyOf(host.crashed));
            // A finding that a host's own has replaced opens again if the process is still dead when the host is back.
            if (fleet.told().stream().noneMatch(line -> line.matches(".*(mass-failure|host-unreachable).*"))) {
                assertThat(reported.values()).doesNotHaveDuplicates();
            }
        }
    }

    private static void inject(Fleet fleet, Machine host, int millis) {
        switch (fleet.dice.nextInt(13)) {
            case 0 -> {
                host.on = false;
                fleet.after(
                        millis,
                        () -> when(!host.on && !fleet.fenced.contains(host.name), () -> host.powerOn(fleet.now)));
            }
            case 1, 2 -> compute(fleet, host, Condition.CRASHED, millis);
            case 3 ->
                compute(
                        fleet,
                        host,
                        List.of(Condition.FROZEN, Condition.STALLED, Condition.STOPPED)
                                .get(millis % 3),
                        millis);
            case 4 -> {
                host.spy = millis % 2 == 0 ? Machine.Spy.DEAD : Machine.Spy.FROZEN;
                fleet.after(millis, () -> {
                    when(host.spy == Machine.Spy.DEAD, () -> host.startSpy(fleet.now));
                    host.spy = Machine.Spy.RUNS;
                });
            }
            case 5, 6 -> cut(fleet, host, millis);
            case 7 -> fleet.hosts.stream().limit(2 + millis % 4).forEach(each -> cut(fleet, each, millis));
            case 8 -> {
                fleet.paused = true;
                fleet.after(millis, () -> {
                    fleet.paused = false;
                    when(millis % 2 == 0, fleet::restartDetectors);
                });
            }
            case 9 -> {
                fleet.kafkaUp = false;
                fleet.after(millis, () -> fleet.kafkaUp = true);
            }
            case 10 -> {
                fleet.brokerStalls = true;
                fleet.after(millis, () -> fleet.brokerStalls = false);
            }
            default -> fleet.jumpClock((fleet.dice.nextBoolean() ? 1L : -1L) * millis * (millis % 3 == 0 ? 100 : 1));
        }
    }

    private static void compute(Fleet fleet, Machine host, Condition condition, int millis) {
        if (host.compute == Condition.RUNNING) {
            host.compute = condition;
            fleet.after(millis, () -> {
                when(!host.compute.lives(), () -> host.startCompute(fleet.now));
                host.compute = Condition.RUNNING;
            });
        }
    }

    private static void cut(Fleet fleet, Machine host, int millis) {
        host.toTiercel = fleet.dice.nextInt(4) == 0;
        host.toPeers = fleet.dice.nextBoolean();
        host.toBus = fleet.dice.nextBoolean();
        fleet.after(millis, () -> host.toTiercel = host.toPeers = host.toBus = true);
    }

    private static void when(boolean condition, Runnable action) {
        if (condition) {
            action.run();
        }
    }
}
