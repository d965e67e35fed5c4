package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A compute fails, with or without a request. */
class FailedServiceTest extends OnTheLab {
    @Test
    void reportsAComputeWhoseQueueIsUnboundAsDeaf() throws Exception {
        tiercel.run();
        inject("unbind", "bind", "compute.compute-3");
        Instant unbound = Instant.now();

        var reported = hooks.awaitOne("finding.opened", "failed-layer", "nova-compute:compute-3");

        assertWithin(15, "deaf compute reported", Duration.between(unbound, reported.at()));
        assertThat(reported.body().at("/data/summary").asText()).isEqualTo("nova-compute on compute-3 is up but deaf");
        assertThat(reported.body().at("/data/advice").asText()).startsWith("Restart nova-compute on compute-3");
        assertThat(nova.computeIsUp("compute-3")).isTrue();
        assertThat(tiercel.list("findings")).hasSize(1);
        lab.run("bind", "compute.compute-3");
        hooks.awaitOne("finding.resolved", "failed-layer", "nova-compute:compute-3");
        assertQuiet();
    }

    @Test
    @Tag("long")
    @Tag("faults")
    void failsTheBuildOfACrashedComputeAndLeavesItsStopForItsRestart() throws Exception {
        String stopping = active("db-1", "compute-2");
        tiercel.run();
        inject("hold", "release", "spawn");
        inject("hold", "release", "power-off");
        String building = ask("web-4", "compute-2");
        nova.stop(stopping);
        lab.run("held", "spawn");
        lab.run("held", "power-off");
        inject("kill", "start", "compute-2");
        afterwards(() -> lab.run("up"));
        lab.run("release", "spawn");
        lab.run("release", "power-off");

        await().atMost(Tiercel.PATIENCE)
                .pollInterval(Duration.ofMillis(250))
                .until(() -> !nova.computeIsUp("compute-2"));
        Instant calledDown = Instant.now();
        var reported = hooks.awaitOne("finding.opened", "stuck-request", building);

        assertWithin(5, "crashed build reported", Duration.between(calledDown, reported.at()));
        assertThat(Duration.between(reported.at(), calledDown))
                .as("reported before Nova's word")
                .isLessThan(Duration.ofSeconds(1));
        assertThat(reported.body().at("/data/summary").asText()).isEqualTo("web-4 is stuck in BUILD (spawning)");
        tiercel.awaitOne("repairs", building, "state", "verified");
        assertThat(nova.state(building)).contains("ERROR");
        assertThat(nova.hasAllocation(building))
                .as("its guest could be running")
                .isTrue();
        assertThat(tiercel.awaitOne("repairs", stopping, "state", "skipped")
                        .path("note")
                        .asText())
                .contains("not fenced");
        assertThat(nova.state(stopping)).contains("ACTIVE/powering-off");
        tiercel.awaitOne("findings", "nova-compute:compute-2", "reason", "service-down");

        lab.run("start", "compute-2");
        awaitState(stopping, "SHUTOFF");
        awaitNoOpenFinding();
        assertThat(door.changes()).containsExactly("os resetState state error");
    }
}
