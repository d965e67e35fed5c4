package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hosts that are gone, and what Tiercel may do about them. */
@Tag("long")
@Tag("spies")
class SpiedHostsTest extends WithSpies {
    @BeforeEach
    void needsTheNetwork() {
        assumeNetwork();
    }

    @Test
    void onlyProposesToEvacuateAServerWhoseDiskWouldBeLost() throws Exception {
        String id = active("web", "compute-2");

        powerOff("compute-2");

        awaitRepair("fence-host", "compute-2", "verified");
        JsonNode proposal = awaitRepair("evacuate", id, "proposed");
        holdsFor(
                Duration.ofSeconds(3),
                () -> assertThat(door.changes("evacuate")).isEmpty());
        var approval = tiercel.command("approve", "--yes", proposal.path("id").asText());
        assertThat(approval.status()).as(approval.output()).isZero();
        awaitRepair("evacuate", id, "verified");
        assertThat(lab.guests().get(id)).isIn("compute-1", "compute-3");
    }

    @Test
    void fencesAHostThatNobodyCanReachBeforeCallingItDown() throws Exception {
        String id = active("web", "compute-1");
        afterwards(() -> lab.run("heal"));
        afterwards(() -> lab.run("power-on", "compute-1"));

        partition("compute-1", "all");

        await().atMost(Tiercel.PATIENCE)
                .failFast(() -> assertThat(lab.guests().getOrDefault(id, "")).doesNotContain("+"))
                .until(() -> !door.changes("evacuate").isEmpty());
        awaitRepair("evacuate", id, "verified");
        Instant off = confirmedOff("compute-1");
        assertThat(fenceCalls())
                .extracting(FenceCall::action, FenceCall::outcome)
                .contains(tuple("off", "0"));
        Instant switchedOff = fenceCalls().stream()
                .filter(call -> call.action().equals("off") && call.outcome().equals("0"))
                .findFirst()
                .orElseThrow()
                .at();
        assertThat(calledDown()).isNotEmpty().allSatisfy(layer -> {
            assertThat(layer.host()).isEqualTo("compute-1");
            assertThat(layer.since()).isAfter(switchedOff);
        });
        assertThat(door.changes("forced_down true").get(0).at()).isAfter(off);
        assertThat(lab.guests().get(id)).isIn("compute-2", "compute-3");
    }

    @ParameterizedTest
    @CsvSource({"fails, compute-3", "hangs, compute-2"})
    void aFenceThatDoesNotWorkLeavesTheHostSuspect(String fault, String host) throws Exception {
        String id = active("web", host);
        lab.run("fence", fault);
        afterwards(() -> lab.run("heal"));
        afterwards(this::awaitHealth);
        afterwards(() -> lab.run("fence", "works"));

        partition(host, "all");

        assertThat(awaitFinding("fence-failed", host).path("severity").asText()).isEqualTo("critical");
        hooks.awaitOne("repair.failed", "fence-host", host);
        holdsFor(Duration.ofSeconds(3), this::assertNothingForcedDownOrEvacuated);
        assertThat(fenceCalls()).isNotEmpty();
        assertThat(layer("host:" + host)).isEqualTo("suspect");
        assertThat(calledDown()).isEmpty();
        assertThat(lab.guests()).containsEntry(id, host);
    }

    @Test
    void fencesNothingWhenHalfTheHostsFallSilent() throws Throwable {
        active("web", "compute-1");
        try {
            partition("compute-1", "all");
            partition("compute-3", "all");

            assertNoFalseDown(LONG_ENOUGH, () -> {
                var open = tiercel.list("findings?state=open");
                assertThat(texts(open, "/reason")).containsExactly("mass-failure");
                assertThat(open.get(0).path("affected").findValuesAsText("id")).contains("compute-1", "compute-3");
                lab.run("heal");
            });
        } finally {
            tiercel.command("resume");
        }
    }
}
