package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.URI;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Troubles that pass by themselves, where any repair would be a wrong one. */
class QuietTest extends OnTheLab {
    /** More than Tiercel needs to find a lost cast and repair it. */
    private static final Duration AFTERMATH = Duration.ofSeconds(10);

    private static final Duration FROZEN = Duration.ofSeconds(20);

    @Test
    @Tag("long")
    @Tag("quiet")
    void twelveBuildsHeldForThreeMinutes() throws Exception {
        String bystander = active("bystander", "compute-3");
        tiercel.run();
        inject("hold", "release", "spawn");
        var builds = IntStream.range(0, 12)
                .mapToObj(i -> ask("batch-" + i, "compute-3"))
                .toList();
        await().atMost(Tiercel.PATIENCE)
                .until(() -> lab.run("held", "spawn").lines().count() == 10);
        // The compute begins a later cast, while two builds still wait their turn.
        nova.stop(bystander);
        awaitState(bystander, "SHUTOFF");

        assertQuietFor(Duration.ofMinutes(1));
        tiercel.kill();
        tiercel.run();
        assertQuietFor(Duration.ofMinutes(2));

        assertThat(builds)
                .filteredOn(id -> nova.state(id).orElseThrow().equals("BUILD/scheduling"))
                .hasSize(2);
        lab.run("release", "spawn");
        builds.forEach(id -> awaitState(id, "ACTIVE"));
        awaitNoOpenFinding();
        assertQuiet();
    }

    @Test
    void aComputeFrozenForTwentySeconds() throws Exception {
        String id = active("web-1", "compute-1");
        tiercel.run();
        inject("freeze", "thaw", "compute-1");
        nova.stop(id);
        String build = ask("web-2", "compute-1");

        assertQuietFor(FROZEN);
        lab.run("thaw", "compute-1");

        awaitState(id, "SHUTOFF");
        awaitState(build, "ACTIVE");
        assertQuietFor(AFTERMATH);
        assertThat(tiercel.list("findings")).isEmpty();
    }

    @Test
    @Tag("long")
    @Tag("quiet")
    void theConductorFrozenForTwentySecondsDuringAReboot() throws Exception {
        String id = active("web-1", "compute-2");
        tiercel.run();
        inject("freeze", "thaw", "nova-conductor");
        nova.softReboot(id);

        assertQuietFor(FROZEN);
        assertThat(nova.state(id)).contains("REBOOT/rebooting");
        lab.run("thaw", "nova-conductor");

        awaitState(id, "ACTIVE");
        assertQuietFor(AFTERMATH);
        assertThat(nova.actions(id)).containsExactly("create", "reboot");
    }

    @Test
    @Tag("long")
    @Tag("quiet")
    void aStopThatWaitsInTheQueueOfAComputeThatReturns() throws Exception {
        String id = active("web-1", "compute-1");
        tiercel.run();
        inject("kill", "start", "compute-1");
        afterwards(() -> lab.run("up"));
        nova.stop(id);

        var down = tiercel.awaitOne("findings", "nova-compute:compute-1", "reason", "service-down");
        assertThat(down.at("/affected/0/id").asText()).isEqualTo(id);
        assertQuietFor(AFTERMATH);
        lab.run("start", "compute-1");

        awaitState(id, "SHUTOFF");
        assertThat(lab.guests()).doesNotContainKey(id);
        awaitNoOpenFinding();
        assertQuietFor(AFTERMATH);
    }

    @Test
    @Tag("long")
    @Tag("quiet")
    void aRestartOfRabbitMqDuringABuild() throws Exception {
        String id = active("web-1", "compute-1");
        tiercel.run();
        inject("hold", "release", "spawn");
        String build = ask("web-2", "compute-2");
        lab.run("held", "spawn");
        afterwards(lab::restartComputes);

        lab.run("restart", "rabbitmq");

        var gap = tiercel.awaitOne(
                "findings",
                URI.create(lab.busUrl()).getRawAuthority().replaceFirst(".*@", "") + "/",
                "state",
                "resolved");
        assertThat(gap.path("kind").asText()).isEqualTo("blind-spot");
        // Past the time for which Tiercel distrusts what follows a gap.
        assertQuietFor(Duration.ofSeconds(50));
        lab.run("release", "spawn");
        awaitState(build, "ACTIVE");
        awaitNoOpenFinding();
        assertQuiet();

        lose("compute-1", "stop_instance", id, nova::stop);
        hooks.awaitOne("repair.verified", "finish-stop", id);
    }
}
