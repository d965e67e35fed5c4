package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.bus.Topic;
import org.tiercel.core.Event;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Report;
import org.tiercel.lab.Lab;

/** Silence that is not death. */
@Tag("long")
@Tag("spies")
class NoFalseDownTest extends WithSpies {
    @ParameterizedTest
    @CsvSource({"freeze, thaw", "kill, start"})
    void aSpyThatFallsSilentIsOnlyABlindSpot(String fault, String remedy) throws Throwable {
        if (hasNetwork()) {
            // So that its compute cannot speak for the host, and only its kernel does.
            partition("compute-1", "cloud");
        }
        inject(fault, remedy, "spy-compute-1");

        assertNoFalseDown(LONG_ENOUGH, () -> {
            assertThat(awaitFinding("spy-silent", "compute-1").path("kind").asText())
                    .isEqualTo("blind-spot");
            lab.run("heal");
            lab.run(remedy, "spy-compute-1");
        });
    }

    @Test
    void aBusyCpu() throws Throwable {
        var computes = Lab.COMPUTES.stream().map(lab::process).toList();
        var burners = new ArrayList<Process>();
        Runnable relief = () -> burners.forEach(Process::destroyForcibly);
        afterwards(relief);
        for (int i = 0; i < 16 * Runtime.getRuntime().availableProcessors(); i++) {
            // The kernel may share the CPU by session. They end by themselves if this JVM is killed.
            burners.add(new ProcessBuilder("setsid", "bash", "-c", "while ((SECONDS < 120)); do :; done").start());
        }

        assertNoFalseDown(LONG_ENOUGH, () -> {
            assertThat(burners).allMatch(Process::isAlive);
            relief.run();
        });
        assertThat(Lab.COMPUTES).map(lab::process).isEqualTo(computes);
    }

    @Test
    void aRestartOfTiercel() throws Throwable {
        tiercel.kill();
        holdsFor(Duration.ofSeconds(10), this::assertNobodyFenced);

        tiercel.run();

        assertNoFalseDown(Duration.ofSeconds(15), () -> {});
        assertThat(findings("kind", "failed-layer")).isEmpty();
    }

    @Test
    void aSpyCutOffForFiveMinutesAndKilledMeanwhileDeliversEveryEventOnce() throws Exception {
        assumeNetwork();
        String host = "compute-3";
        partition(host, "tiercel");
        Instant end = Instant.now().plus(Duration.ofMinutes(5));
        awaitFinding("host-cut-off", host);

        var victims = new ArrayList<Long>();
        victims.add(crashAndStart(host));
        String before = active("before", host);
        victims.add(crashAndStart(host));
        lab.run("restart", "spy-" + host);
        String after = active("after", host);
        victims.add(crashAndStart(host));
        holdsFor(Duration.between(Instant.now(), end), this::assertNobodyFenced);
        assertThat(findings("reason", "process-exited")).isEmpty();
        var survivor = lab.process(host);

        lab.run("heal");

        awaitHealth();
        await().atMost(Tiercel.PATIENCE)
                .until(() -> findings("reason", "process-exited").size() >= victims.size());
        holdsFor(Duration.ofSeconds(5), () -> {
            var crashes = findings("reason", "process-exited");
            assertThat(texts(crashes, "/state")).containsExactly("resolved", "resolved", "resolved");
            assertThat(victims)
                    .allSatisfy(pid -> assertThat(crashes)
                            .filteredOn(crash -> crash.toString().contains("process " + pid + " "))
                            .hasSize(1));
        });
        assertThat(texts(repairs(), "/kind")).doesNotContain("restart-service");
        assertThat(lab.process(host)).isEqualTo(survivor);
        assertThat(hooks.received())
                .filteredOn(hook -> hook.body().path("type").asText().equals("finding.opened"))
                .map(hook -> hook.body().at("/data/id").asText())
                .doesNotHaveDuplicates();

        var happenings = delivered(host);
        assertThat(happenings).noneMatch(Happening.Dropped.class::isInstance);
        assertThat(happenings)
                .containsOnlyOnce(new Happening.GuestStarted(before), new Happening.GuestStarted(after))
                .filteredOn(what -> what instanceof Happening.LayerChanged change
                        && change.now().condition().died())
                .hasSameSizeAs(victims);
    }

    /** Returns the id of the process that died. */
    private long crashAndStart(String host) {
        long victim = lab.process(host).orElseThrow().pid();
        lab.run("restart", host);
        // A spy finds a new process by looking, and nothing here can ask it whether it has.
        holdsFor(Duration.ofSeconds(10), this::assertNobodyFenced);
        return victim;
    }

    /** What reached the detectors from the host's log. An entry may be sent again, but never with another content. */
    private Collection<Happening> delivered(String host) throws Exception {
        var byNumber = new TreeMap<Long, Happening>();
        for (Event event : Topics.of(tiercel).read(Topic.EVENTS, began)) {
            if (event instanceof Event.Spied spied
                    && spied.report() instanceof Report.Batch batch
                    && batch.host().equals(host)) {
                for (Report.Entry entry : batch.entries()) {
                    byNumber.putIfAbsent(entry.number(), entry.what());
                    assertThat(byNumber).containsEntry(entry.number(), entry.what());
                }
            }
        }
        return byNumber.values();
    }
}
