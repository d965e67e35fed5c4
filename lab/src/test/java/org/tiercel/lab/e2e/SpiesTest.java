package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Layer;

/** A crash, a loss of power and a partition. The other tests with spies are long. */
@Tag("long")
@Tag("spies")
class SpiesTest extends WithSpies {
    @Test
    void reportsTheBuildOfACrashedComputeAtOnceAndRestartsIt() throws Exception {
        inject("hold", "release", "spawn");
        String building = ask("web-1", "compute-1");
        lab.run("held", "spawn");
        var victim = lab.process("compute-1").orElseThrow();
        afterwards(() -> lab.run("start", "compute-1"));

        victim.destroyForcibly();

        var stuck = hooks.awaitOne("finding.opened", "stuck-request", building);
        assertThat(nova.computeIsUp("compute-1")).as("Nova has not noticed").isTrue();
        lab.run("release", "spawn");
        JsonNode crash = awaitFinding("process-exited", compute("compute-1"));
        assertThat(stuck.body().at("/data/reason").asText()).isEqualTo("owner-exited");
        assertThat(stuck.body().at("/data/caused_by")).isEqualTo(crash.path("id"));
        assertThat(crash.path("affected").findValuesAsText("id")).contains(building);

        awaitRepair("restart-service", compute("compute-1"), "verified");
        awaitState(building, "ERROR");
        awaitHealth();
        assertThat(findings("kind", "failed-layer")).hasSize(1);
        assertThat(calledDown()).extracting(Layer::id).containsOnly(compute("compute-1"));
        assertNobodyFenced();
        active("web-2", "compute-1");
    }

    @Test
    void fencesAndEvacuatesAHostThatLostPowerAndReadmitsIt() throws Exception {
        assumeNetwork();
        String stopped = ask("batch", "compute-3");
        String ordinary = ask("web", "compute-3");
        String urgent = ask("db", "compute-3");
        var servers = List.of(stopped, ordinary, urgent);
        servers.forEach(id -> awaitState(id, "ACTIVE"));
        nova.setMetadata(urgent, "tiercel:priority", "10");
        nova.stop(stopped);
        awaitState(stopped, "SHUTOFF");

        Instant off = powerOff("compute-3");

        for (String id : servers) {
            awaitRepair("evacuate", id, "verified");
        }
        var evacuations = door.changes("evacuate");
        assertThat(evacuations).hasSize(3);
        assertThat(evacuations.get(0).path()).contains(urgent);
        assertThat(door.changes("forced_down true").get(0).at())
                .isAfter(confirmedOff("compute-3"))
                .isBefore(evacuations.get(0).at());
        assertThat(layer("host:compute-3")).isEqualTo("down");
        assertThat(texts(findings("kind", "failed-layer"), "/reason")).containsExactly("host-fenced");
        assertThat(servers).map(id -> nova.state(id).orElseThrow()).containsExactly("SHUTOFF", "ACTIVE", "ACTIVE");
        var guests = lab.guests();
        assertThat(guests).doesNotContainKey(stopped);
        assertThat(List.of(ordinary, urgent)).map(guests::get).isSubsetOf("compute-1", "compute-2");

        lab.run("power-on", "compute-3");

        awaitRepair("readmit-host", "compute-3", "verified");
        awaitHealth();
        assertThat(lab.guests()).isEqualTo(guests);
        assertThat(nova.evacuations(urgent).findValuesAsText("status")).containsExactly("completed");
        assertThat(texts(findings("kind", "failed-layer"), "/reason")).containsExactly("host-fenced");
        active("new", "compute-3");
        assertWithin(
                15, "first evacuation", Duration.between(off, evacuations.get(0).at()));
    }

    /** Only its peers can tell this host from one that has lost power. */
    @Test
    void leavesAloneAHostThatOnlyItsPeersCanReach() throws Throwable {
        assumeNetwork();
        String id = active("web", "compute-2");

        partition("compute-2", "tiercel", "cloud");

        assertNoFalseDown(Duration.ofSeconds(15), () -> {
            assertThat(awaitFinding("host-cut-off", "compute-2").path("kind").asText())
                    .isEqualTo("blind-spot");
            lab.run("heal");
        });
        assertThat(lab.guests()).containsEntry(id, "compute-2");
        assertThat(findings("reason", "process-wedged")).isEmpty();
    }
}
