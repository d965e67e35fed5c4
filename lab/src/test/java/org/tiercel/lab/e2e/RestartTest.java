package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tiercel itself stops, or is killed. */
class RestartTest extends OnTheLab {
    @Test
    void killedAfterEachCallOfARepairItRepeatsNone() throws Exception {
        String id = active("web-1", "compute-1");
        assertWithin(15, "ready, from nothing", tiercel.run());
        var kills = new Semaphore(0);
        door.afterChange(() -> {
            tiercel.kill();
            kills.release();
        });

        lose("compute-1", "reboot_instance", id, nova::softReboot);

        assertThat(kills.tryAcquire(2, TimeUnit.MINUTES)).isTrue();
        assertThat(door.changes()).containsExactly("os resetState state active");
        // It may be killed again before it is ready.
        tiercel.launch("run");
        assertThat(kills.tryAcquire(2, TimeUnit.MINUTES)).isTrue();
        assertWithin(15, "ready, after kill -9", tiercel.run());

        hooks.awaitOne("repair.verified", "finish-reboot", id);
        assertThat(door.changes()).containsExactly("os resetState state active", "reboot type SOFT");
        assertThat(nova.state(id)).contains("ACTIVE");
        assertThat(lab.guests()).containsKey(id);
        hooks.awaitOne("finding.opened", "lost-cast", id);
        hooks.awaitOne("finding.resolved", "lost-cast", id);
        assertThat(tiercel.about("findings", id)).hasSize(1);
        assertThat(tiercel.about("repairs", id)).hasSize(1);
    }

    @Test
    void keepsAFindingItsProposalAndAPauseAcrossARestart() throws Exception {
        configure("repairs: {default: propose}");
        String id = active("web-1", "compute-2");
        tiercel.run();
        lose("compute-2", "stop_instance", id, nova::stop);
        JsonNode proposal = tiercel.awaitOne("repairs", id, "state", "proposed");
        assertThat(tiercel.command("pause").status()).isZero();

        tiercel.stop();
        assertWithin(15, "ready, after a stop", tiercel.run());

        var findings = tiercel.command("findings");
        assertThat(findings.status()).isEqualTo(1);
        assertThat(findings.output()).contains(proposal.path("finding_id").asText());
        assertThat(tiercel.command("approve", proposal.path("id").asText()).output())
                .contains("paused");
        await().atMost(Tiercel.PATIENCE)
                .until(() -> tiercel.about("repairs", id)
                                .get(0)
                                .path("note")
                                .asText()
                                .contains("paused")
                        && tiercel.get("/metrics").body().contains("tiercel_leader 1"));
        assertThat(door.changes()).isEmpty();
        assertThat(tiercel.command("resume").status()).isZero();
        tiercel.awaitOne("repairs", id, "state", "verified");
        assertThat(nova.state(id)).contains("SHUTOFF");
    }

    @Test
    @Tag("long")
    @Tag("quiet")
    void repairsNothingThatWasUnderWayOrFinishedWhileItWasAway() throws Exception {
        String finished = active("web-1", "compute-1");
        String slow = active("web-2", "compute-2");
        tiercel.run();
        inject("hold", "release", "reboot");

        tiercel.kill();
        nova.softReboot(slow);
        lab.run("held", "reboot");
        nova.stop(finished);
        awaitState(finished, "SHUTOFF");
        tiercel.run();

        // Past the time after which Tiercel goes by the API for what it did not see.
        assertQuietFor(Duration.ofSeconds(90));
        lab.run("release", "reboot");
        awaitState(slow, "ACTIVE");
        awaitNoOpenFinding();
        assertQuiet();
    }
}
