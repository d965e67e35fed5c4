package org.tiercel.reconciler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.tiercel.core.repair.RepairKind.FENCE_HOST;
import static org.tiercel.core.repair.RepairKind.READMIT_HOST;
import static org.tiercel.core.repair.RepairRecord.State.FAILED;
import static org.tiercel.core.repair.RepairRecord.State.PROPOSED;
import static org.tiercel.core.repair.RepairRecord.State.RUNNING;
import static org.tiercel.core.repair.RepairRecord.State.SKIPPED;
import static org.tiercel.core.repair.RepairRecord.State.VERIFIED;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.Event;
import org.tiercel.core.Finding;
import org.tiercel.core.Layer;
import org.tiercel.core.Subject;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.repair.Control;
import org.tiercel.core.repair.FenceDevice;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.reconciler.FakeHost.Agent;

/** Fencing a host, and readmitting it. */
class FenceHostTest {
    private final Site site = new Site();
    private final FakeHost host = site.host;

    @BeforeEach
    void aHostVanishes() {
        site.vanishes();
    }

    @Test
    void cutsThePowerConfirmsItTellsTheDetectorsAndOnlyThenForcesDown() throws Exception {
        site.round();
        site.expect(FENCE_HOST, VERIFIED, "forced down");
        assertThat(host.calls).containsExactly(Act.POWER_OFF, Act.FORCE_DOWN_AND_DISABLE);
        assertThat(site.told).extracting(Event.Fenced::host, Event.Fenced::off).containsExactly(tuple(Site.HOST, true));
        assertThat(site.last(FENCE_HOST).calls())
                .extracting(RepairRecord.Call::request)
                .startsWith("fence_x action=off", "fence_x action=status");
        assertThat(site.journal.entries().toString()).doesNotContain("hunter2");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "WORKS")
    void anUnconfirmedFenceFailsAndCanBeTriedAgain(Agent agent) throws Exception {
        host.boot("web");
        host.agent = agent;
        site.run(120);
        site.expect(FENCE_HOST, FAILED, "not confirmed");
        assertThat(host.calls).containsExactly(Act.POWER_OFF);
        assertThat(site.told).extracting(Event.Fenced::off).containsExactly(false);

        host.agent = Agent.WORKS;
        site.approve(FENCE_HOST);
        site.run(5);
        site.expect(FENCE_HOST, VERIFIED, "forced down");
        assertThat(host.evacuated).containsExactly("web");
    }

    @Test
    void aFindingFromBeforeAGapMustOutlastTheSpiesReturn() throws Exception {
        site.pass(Duration.ofMinutes(5));
        site.listeningSince = site.now;
        site.run(15);
        assertThat(host.calls).isEmpty();

        site.run(10);
        site.expect(FENCE_HOST, VERIFIED, "forced down");
    }

    @Test
    void aHeartbeatOutweighsAControllerThatSaysOff() throws Exception {
        site.journal.afterWrite = entry -> site.heard |= !host.powered;
        site.run(70);
        site.expect(FENCE_HOST, FAILED, "may be another host's");
        assertThat(host.calls).containsExactly(Act.POWER_OFF);
        assertThat(site.told).extracting(Event.Fenced::off).containsExactly(false);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aNewLeaderListensBeforeItTakesSilenceForDeath(boolean lives) throws Exception {
        host.boot("web");
        site.heard = false;
        site.journal.afterWrite = entry -> {
            if (!host.powered && site.listeningSince.equals(Instant.EPOCH)) {
                site.listeningSince = site.now;
            }
        };
        site.run(6);
        assertThat(host.calls).containsExactly(Act.POWER_OFF);
        assertThat(site.told).isEmpty();

        site.heard = lives;
        site.run(70);

        site.expect(FENCE_HOST, lives ? FAILED : VERIFIED, lives ? "may be another host's" : "forced down");
        assertThat(host.evacuated).hasSize(lives ? 0 : 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"resolved", "blind", "heard", "silenced", "layer silenced", "braked", "paused"})
    void looksAgainAfterReadingNova(String change) throws Exception {
        host.atRead = () -> {
            if (site.repairs(FENCE_HOST).isEmpty()) {
                return;
            }
            host.atRead = () -> {};
            switch (change) {
                case "resolved" -> site.open.clear();
                case "blind" -> site.watching = false;
                case "heard" -> site.heard = true;
                case "silenced" -> site.silence(null, Duration.ofHours(1));
                case "layer silenced" -> site.silence("libvirt", Duration.ofHours(1));
                case "braked" -> site.find(Subject.Type.CLOUD, "cloud", Finding.Reason.MASS_FAILURE);
                default -> site.journal.flip(old -> new Journal.Switches(new Control(true, null), null), null);
            }
        };
        site.run(30);
        assertThat(site.repairs(FENCE_HOST)).hasSize(1);
        assertThat(host.calls).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"heard", "resolved", "frozen"})
    void looksOnceMoreAfterASlowWriteToTheJournal(String change) throws Exception {
        site.journal.afterWrite = entry -> {
            if (entry.hasActed()) {
                site.pass(Duration.ofSeconds(4));
                switch (change) {
                    case "heard" -> site.heard = true;
                    case "resolved" -> site.open.clear();
                    default -> site.listeningSince = site.now;
                }
            }
        };
        site.run(10);
        assertThat(site.repairs(FENCE_HOST)).hasSize(1);
        assertThat(host.calls).isEmpty();
    }

    @Test
    void followsThroughOnceThePowerOffIsSent() throws Exception {
        host.boot("web");
        site.journal.afterWrite = entry -> site.open.removeIf(finding -> !host.powered);
        site.run(3);
        site.expect(FENCE_HOST, VERIFIED, "forced down");
        assertThat(host.evacuated).containsExactly("web");
    }

    @Test
    void saysWhyAHostWithNoAgentIsLeftAndFencesItOnceItHasOne() throws Exception {
        FenceDevice device = site.fences.remove(Site.HOST);
        site.run(5);
        site.expect(FENCE_HOST, SKIPPED, "fencing.hosts.compute-1");
        site.fences.put(Site.HOST, device);
        site.takeOver();
        site.run(1);
        site.expect(FENCE_HOST, VERIFIED, "forced down");
    }

    @Test
    void onlyProposesForAHostWithNoCompute() throws Exception {
        host.hasCompute = false;
        site.run(5);
        site.expect(FENCE_HOST, PROPOSED, "no compute");
        site.approve(FENCE_HOST);
        site.run(1);
        site.expect(FENCE_HOST, VERIFIED, "its power is off");
        assertThat(host.calls).containsExactly(Act.POWER_OFF);
    }

    @Test
    void anOldApprovalCutsNoPower() throws Exception {
        site.desk.pause();
        site.run(1);
        site.approve(FENCE_HOST);
        site.pass(Duration.ofMinutes(16));
        site.desk.resume();
        site.run(5);
        site.expect(FENCE_HOST, PROPOSED, "its approval was older");
        assertThat(host.calls).isEmpty();
    }

    @Test
    void keepsAnOperatorsReasonThroughFenceAndReadmissionHoweverLongThatTakes() throws Exception {
        host.disabledFor = "bad memory";
        site.run(5);
        site.expect(FENCE_HOST, PROPOSED, "an operator has disabled");
        site.approve(FENCE_HOST);
        site.run(2);
        site.open.clear();
        site.pass(Duration.ofDays(8));
        site.prune();
        site.returns();
        site.run(10);
        site.expect(READMIT_HOST, VERIFIED, "it stays so");
        assertThat(host.calls).containsExactly(Act.POWER_OFF, Act.FORCE_DOWN, Act.CLEAR_FORCED_DOWN);
        site.pass(Duration.ofDays(8));
        site.prune();
        assertThat(site.journal.entries()).isEmpty();
    }

    @Test
    void keepsAReasonThatAnOperatorGaveDuringTheFence() throws Exception {
        site.journal.afterWrite = entry -> host.disabledFor = host.powered ? null : "bad memory";
        site.run(2);
        site.expect(FENCE_HOST, VERIFIED, "forced down");
        assertThat(host.calls).containsExactly(Act.POWER_OFF, Act.FORCE_DOWN);
    }

    @ParameterizedTest
    @CsvSource({
        "POWER_OFF, false",
        "POWER_OFF, true",
        "POWER_STATUS, false",
        "POWER_STATUS, true",
        "FORCE_DOWN_AND_DISABLE, false",
        "FORCE_DOWN_AND_DISABLE, true"
    })
    void aNewLeaderFinishesTheFence(Act act, boolean made) throws Exception {
        site.crashAt(act, made);
        site.run(30);
        site.expect(FENCE_HOST, VERIFIED, "forced down");
        assertThat(host.calls).containsExactly(Act.POWER_OFF, Act.FORCE_DOWN_AND_DISABLE);
        assertThat(site.told).isNotEmpty().allMatch(Event.Fenced::off);
    }

    @Test
    void aNewLeaderDoesNotForceDownAHostThatHasPowerAgain() throws Exception {
        site.crashAt(Act.FORCE_DOWN_AND_DISABLE, false);
        site.round();
        host.powered = true;
        site.run(30);
        site.expect(FENCE_HOST, FAILED, "it is on");
        assertThat(host.forcedDown).isFalse();
    }

    @Test
    void tellsTheDetectorsOnceKafkaIsBack() throws Exception {
        site.journal.afterWrite = entry -> site.kafka = host.powered;
        site.run(5);
        site.journal.afterWrite = entry -> {};
        site.kafka = true;
        site.run(3);
        assertThat(site.told).extracting(Event.Fenced::off).containsExactly(true);
        site.expect(FENCE_HOST, VERIFIED, "forced down");
    }

    @Test
    void doesNotReadmitAHostWhoseGuestsHaveNotBeenListed() throws Exception {
        host.boot("web");
        site.run(3);
        host.work();
        site.run(60);
        site.guestIds = null;
        site.guestCount = 1;
        site.returns();
        host.cleanUp();
        site.run(70);
        site.expect(READMIT_HOST, RUNNING, "to list its guests");

        site.guestIds = List.of("another");
        site.run(70);
        site.expect(READMIT_HOST, VERIFIED, "it is enabled");
    }

    @Test
    void readmitsOnlyOnceNovaHasCleanedUpAndTheOldGuestIsGone() throws Exception {
        host.boot("web");
        site.run(3);
        host.work();
        site.run(60);
        assertThat(site.repairs(READMIT_HOST)).isEmpty();
        site.returns();
        site.guestIds = List.of("web");
        site.run(10);
        site.expect(READMIT_HOST, RUNNING, "to clean up");
        site.guestIds = null;
        host.cleanUp();
        site.run(10);
        site.expect(READMIT_HOST, RUNNING, "old guest");
        site.guestIds = List.of();
        site.run(70);
        site.expect(READMIT_HOST, VERIFIED, "it is enabled");
        assertThat(host.calls).endsWith(Act.EVACUATE, Act.CLEAR_FORCED_DOWN, Act.ENABLE_COMPUTE);
        assertThat(site.repairs(RepairKind.ENABLE_COMPUTE)).isEmpty();
    }

    @Test
    void layersFromBeforeTheFenceDoNotReadmit() throws Exception {
        site.show(Layer.HOST, Layer.State.UP);
        site.comesUp();
        site.pass(Duration.ofSeconds(10));
        site.run(30);
        assertThat(site.repairs(READMIT_HOST)).isEmpty();
        assertThat(host.forcedDown).isTrue();
    }

    @Test
    void readmitsEvenAfterTheJournalWasLost() throws Exception {
        site.run(2);
        site.journal.lose();
        site.returns();
        site.run(70);
        site.expect(READMIT_HOST, VERIFIED, "it is enabled");
    }

    @Test
    void doesNotTakeOverAForcedDownThatAnOperatorSetDuringTheFence() throws Exception {
        host.boot("web");
        site.journal.afterWrite = entry -> host.forcedDown |= !host.powered;
        site.run(3);
        site.journal.afterWrite = entry -> {};
        host.work();
        host.cleanUp();
        site.returns();
        site.run(70);
        assertThat(host.calls).containsExactly(Act.POWER_OFF, Act.EVACUATE);
    }

    @Test
    void neverClearsAnOperatorsForcedDown() throws Exception {
        host.forcedDown = true;
        site.run(2);
        site.expect(FENCE_HOST, PROPOSED, "an operator has forced");
        site.approve(FENCE_HOST);
        site.run(2);
        site.returns();
        site.run(70);
        assertThat(host.calls).containsExactly(Act.POWER_OFF);
    }
}
