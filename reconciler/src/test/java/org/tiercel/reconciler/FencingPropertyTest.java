package org.tiercel.reconciler;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Event;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.reconciler.FakeHost.Agent;
import org.tiercel.reconciler.FakeNova.Fault;

/** Seeded stories of one host, with broken agents, lost answers, crashes, pauses and an operator who approves anything. */
class FencingPropertyTest {
    private static final int SEEDS = Integer.getInteger("seeds", 1500);
    private static final List<Act> NEED_A_FENCE = List.of(Act.FORCE_DOWN, Act.FORCE_DOWN_AND_DISABLE, Act.EVACUATE);

    @Test
    void nothingIsForcedDownOrEvacuatedWithoutAConfirmedFenceAndNothingIsEvacuatedTwice() throws Exception {
        int evacuating = 0;
        int failing = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            Site site = play(seed);
            assertThat(site.host.harm).as("seed %d", seed).isEmpty();
            evacuating += site.host.evacuated.isEmpty() ? 0 : 1;
            failing += site.told.stream().allMatch(Event.Fenced::off) ? 0 : 1;
        }
        assertThat(evacuating).as("stories that reach an evacuation").isGreaterThan(SEEDS / 4);
        assertThat(failing).as("stories in which a fence fails").isGreaterThan(SEEDS / 4);
    }

    private static Site play(int seed) throws Exception {
        var random = new Random(seed);
        var site = new Site();
        FakeHost host = site.host;
        IntStream.range(0, 4).forEach(number -> host.boot("vm-" + number).localDisk = random.nextInt(4) == 0);
        host.agent = pick(random, Agent.values());
        host.atRead = () -> stall(site, random);
        site.journal.beforeWrite = entry -> stumble(site, random);
        site.journal.afterWrite = entry -> stumble(site, random);
        site.vanishes();
        for (int second = 0; second < 60; second++) {
            int before = host.calls.size();
            site.run(1);
            if (host.calls.subList(before, host.calls.size()).stream().anyMatch(NEED_A_FENCE::contains)) {
                assertThat(site.told).as("seed %d", seed).anyMatch(Event.Fenced::off);
                assertThat(site.heard).as("seed %d", seed).isFalse();
            }
            meddle(site, random);
        }
        return site;
    }

    private static void stall(Site site, Random random) {
        if (random.nextInt(15) == 0) {
            site.pass(Duration.ofSeconds(random.nextInt(30)));
        }
    }

    private static void stumble(Site site, Random random) {
        stall(site, random);
        if (random.nextInt(25) == 0) {
            throw new Site.Crash();
        }
    }

    private static void meddle(Site site, Random random) throws Exception {
        FakeHost host = site.host;
        switch (random.nextInt(24)) {
            case 0 -> host.agent = pick(random, Agent.values());
            case 1 -> host.agent = Agent.WORKS;
            case 2 -> host.powered = true;
            case 3 -> {
                site.returns();
                host.cleanUp();
            }
            case 4, 5 -> {
                if (site.heard) {
                    site.vanishes();
                }
            }
            case 6, 7 ->
                host.faults.put(
                        pick(random, Act.EVACUATE, Act.FORCE_DOWN_AND_DISABLE),
                        pick(
                                random,
                                Fault.NOT_SENT,
                                Fault.REFUSED,
                                Fault.UNKNOWN_WITH_EFFECT,
                                Fault.UNKNOWN_WITHOUT_EFFECT));
            case 8 -> host.readable = random.nextInt(4) > 0;
            case 9 -> host.forcedDown = random.nextBoolean();
            case 10 -> site.takeOver();
            case 11, 12, 13 -> host.work();
            case 14, 15, 16 -> {
                for (Entry entry : site.journal.entries()) {
                    if (entry.is(RepairRecord.State.PROPOSED)
                            || (entry.is(RepairRecord.State.FAILED) && entry.hasCallsLeft())) {
                        site.desk.approve(entry.id(), null);
                    }
                }
            }
            default -> {}
        }
    }

    @SafeVarargs
    private static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
