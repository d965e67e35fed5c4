package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.lab.Lab;

/** Services fail, or seem to, on hosts that stay up. */
@Tag("long")
@Tag("spies")
class SpiedServicesTest extends WithSpies {
    @ParameterizedTest
    @CsvSource({"freeze, thaw, compute-1", "wedge, unwedge, compute-2"})
    void restartsAWedgedComputeOnceItHasStayedSo(String fault, String remedy, String host) throws Exception {
        String id = active("old", host);
        var wedged = lab.process(host).orElseThrow();
        var ended = wedged.onExit().thenApply(process -> Instant.now());

        Instant since = Instant.now();
        inject(fault, remedy, host);

        var reported = hooks.awaitOne("finding.opened", "failed-layer", compute(host));
        assertThat(reported.body().at("/data/reason").asText()).isEqualTo("process-wedged");
        holdsFor(
                Duration.between(Instant.now(), since.plus(WEDGED_FOR).minusSeconds(2))
                        .abs(),
                () -> assertThat(layer(compute(host))).isEqualTo("suspect"));
        awaitRepair("restart-service", compute(host), "verified");
        assertThat(ended.get(Tiercel.PATIENCE.toSeconds(), TimeUnit.SECONDS)).isAfter(since.plus(WEDGED_FOR));
        awaitHealth();
        active("new", host);
        assertThat(lab.guests()).containsEntry(id, host);
        assertThat(findings("kind", "failed-layer")).hasSize(1);
        assertWithin(10, "compute reported after " + fault, Duration.between(since, reported.at()));
    }

    @Test
    void restartsADeafComputeWhichThenTakesBuildsAgain() throws Exception {
        var deaf = lab.process("compute-1").orElseThrow();
        inject("unbind", "bind", "compute.compute-1");

        awaitFinding("service-deaf", compute("compute-1"));
        awaitRepair("restart-service", compute("compute-1"), "verified");
        awaitHealth();

        assertThat(deaf.isAlive()).isFalse();
        active("web", "compute-1");
    }

    @Test
    void aDeleteAndARebootThatACrashCutShortAreFinished() throws Exception {
        String doomed = active("doomed", "compute-2");
        String rebooting = active("rebooting", "compute-2");
        inject("hold", "release", "destroy");
        inject("hold", "release", "reboot");
        nova.delete(doomed);
        nova.act(rebooting, "{\"reboot\": {\"type\": \"SOFT\"}}");
        lab.run("held", "destroy");
        lab.run("held", "reboot");

        lab.run("kill", "compute-2");
        lab.run("release", "destroy");
        lab.run("release", "reboot");

        awaitState(doomed, "gone");
        awaitState(rebooting, "ACTIVE");
        awaitHealth();
        assertThat(lab.guests()).containsKey(rebooting).doesNotContainKey(doomed);
        assertThat(nova.hasAllocation(doomed)).isFalse();
    }

    @Test
    void onlyProposesToRestartAWedgedComputeThatHasABuild() throws Exception {
        inject("hold", "release", "spawn");
        String building = ask("web", "compute-3");
        lab.run("held", "spawn");
        var wedged = lab.process("compute-3").orElseThrow();

        inject("wedge", "unwedge", "compute-3");

        awaitRepair("restart-service", compute("compute-3"), "proposed");
        holdsFor(LONG_ENOUGH, () -> assertThat(wedged.isAlive()).isTrue());
        lab.run("release", "spawn");
        lab.run("unwedge", "compute-3");
        awaitState(building, "ACTIVE");
        awaitHealth();
        assertThat(lab.process("compute-3")).contains(wedged);
        assertThat(findings("kind", "stuck-request")).isEmpty();
    }

    @Test
    void disablesAComputeThatCannotBeRestartedAndEnablesItWhenItIsBack() throws Exception {
        Path settings = lab.home().resolve("etc/compute-3.conf");
        afterwards(() -> lab.run("up")); // Which writes the settings anew.
        Files.writeString(settings, "compute_driver = none.Driver\n", StandardOpenOption.APPEND);

        lab.run("kill", "compute-3");

        awaitRepair("disable-compute", compute("compute-3"), "verified");
        assertThat(nova.compute("compute-3").path("status").asText()).isEqualTo("disabled");
        await().atMost(Tiercel.PATIENCE)
                .until(() -> tiercel.list("repairs?state=running").isEmpty());
        lab.run("up");
        awaitRepair("enable-compute", compute("compute-3"), "verified");
        active("web", "compute-3");
        assertNobodyFenced();
    }

    @Test
    void aPlannedStopRaisesNothing() {
        inject("stop", "start", "compute-1");

        holdsFor(LONG_ENOUGH, this::assertNothingRaised);
        assertThat(lab.process("compute-1")).isEmpty();
        lab.run("start", "compute-1");
        awaitHealth();
        holdsFor(Duration.ofSeconds(3), this::assertNothingRaised);
    }

    @Test
    void aSilencedHostRaisesNothing() throws Exception {
        var silence = tiercel.command("silence", "compute-2", "--for", "1h");
        assertThat(silence.status()).as(silence.output()).isZero();
        String id = tiercel.list("silences").get(0).path("id").asText();
        try {
            inject("kill", "start", "compute-2");
            holdsFor(Duration.ofSeconds(3), this::assertNothingRaised);
            if (hasNetwork()) {
                lab.run("power-off", "compute-2");
                holdsFor(LONG_ENOUGH, this::assertNothingRaised);
                lab.run("power-on", "compute-2");
            }
            lab.run("start", "compute-2");
            awaitHealth();
        } finally {
            lab.run("power-on", "compute-2");
            var ended = tiercel.command("silence", "--end", id);
            assertThat(ended.status()).as(ended.output()).isZero();
        }
        holdsFor(Duration.ofSeconds(3), this::assertNothingRaised);
    }

    private void assertNothingRaised() throws Exception {
        assertThat(findings()).isEmpty();
        assertThat(repairs()).isEmpty();
        assertThat(door.changes()).isEmpty();
        assertNobodyFenced();
    }

    @Test
    void theDeathOfOneOfTwoConductorsMakesNoRequestStuck() throws Exception {
        // The first conductor takes the builds, and waits for the scheduler.
        inject("freeze", "thaw", "nova-scheduler");
        var builds = Lab.COMPUTES.stream().map(host -> ask("web", host)).toList();
        inject("start", "stop", "nova-conductor-2");
        await().atMost(Tiercel.PATIENCE)
                .until(() -> layer("nova-conductor-2:controller").equals("up"));

        lab.run("kill", "nova-conductor-2");

        holdsFor(
                Duration.ofSeconds(5),
                () -> assertThat(findings("kind", "stuck-request")).isEmpty());
        assertThat(findings("reason", "process-exited")).hasSize(1);
        lab.run("start", "nova-conductor-2");
        lab.run("thaw", "nova-scheduler");
        builds.forEach(id -> awaitState(id, "ACTIVE"));
        assertThat(findings("kind", "stuck-request")).isEmpty();
        assertThat(door.changes()).isEmpty();
    }
}
