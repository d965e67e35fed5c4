package org.tiercel.reconciler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.core.repair.RepairKind.EVACUATE;
import static org.tiercel.core.repair.RepairRecord.State.FAILED;
import static org.tiercel.core.repair.RepairRecord.State.PROPOSED;
import static org.tiercel.core.repair.RepairRecord.State.VERIFIED;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.Meters;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.reconciler.FakeHost.Vm;
import org.tiercel.reconciler.FakeNova.Fault;

class EvacuateTest {
    private final Site site = new Site();
    private final FakeHost host = site.host;
    private final Vm vm = host.boot("web");

    @BeforeEach
    void aHostVanishes() {
        site.vanishes();
    }

    private void play(int seconds) throws Exception {
        for (int second = 0; second < seconds; second++) {
            site.run(1);
            host.work();
        }
    }

    @Test
    void movesByPriorityAFewAtATimeAndKeepsEachPowerState() throws Exception {
        site.perMinute = 1;
        site.evacuations = 2;
        site.takeOver();
        host.boot("low").hints.put("tiercel:priority", "-1");
        host.boot("junk").hints.put("tiercel:priority", "urgent");
        host.boot("db").hints.put("tiercel:priority", " 10");
        host.boot("cache").hints.put("tiercel:priority", "9");
        host.boot("cache").state = "stopped";
        site.round();
        site.round();
        assertThat(host.evacuated).containsExactly("db", "cache");
        assertThat(host.statusCalls)
                .as("the fence's own status serves the first batch")
                .isEqualTo(1);
        site.run(10);
        assertThat(host.evacuated).hasSize(2);
        play(10);
        assertThat(host.evacuated).containsExactly("db", "cache", "web", "junk", "low");
        assertThat(site.repairs(EVACUATE)).extracting(RepairRecord::state).containsOnly(VERIFIED);
        assertThat(site.repairs(EVACUATE).get(1).note()).isEqualTo("the server is STOPPED on compute-2");
        assertThat(host.harm).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "false, , , 1",
        "true, , , 0",
        "true, compute-*, , 1",
        "true, compute-?, , 1",
        "true, compute.1, , 0",
        "true, compute, , 0",
        "true, , True, 1",
        "true, , maybe, 0",
        "false, *, false, 0"
    })
    void isAutomaticOnlyWhereNoDiskIsLost(boolean local, String shared, String wish, int calls) throws Exception {
        vm.localDisk = local;
        Optional.ofNullable(shared).ifPresent(site.sharedStorage::add);
        Optional.ofNullable(wish).ifPresent(value -> vm.hints.put("tiercel:evacuate", value));
        play(5);
        assertThat(vm.evacuations).isEqualTo(calls);
        assertThat(site.last(EVACUATE).note()).containsPattern(calls == 1 ? "on compute-2" : "local disk|opted out");
    }

    @ParameterizedTest
    @CsvSource({
        "locked, PROPOSED, locked",
        "tpm, PROPOSED, vTPM",
        "error, PROPOSED, in ERROR",
        "powering-on, PROPOSED, may still carry it out",
        "deleting, SKIPPED, deleted",
        "failed delete, SKIPPED, deleted",
        "paused, SKIPPED, does not evacuate",
        "unbuilt, SKIPPED, never run",
        "migrating, SKIPPED, on the destination",
        "stranded, SKIPPED, on the destination"
    })
    void leavesWhatIsInDoubt(String doubt, RepairRecord.State state, String note) throws Exception {
        switch (doubt) {
            case "locked" -> vm.locked = true;
            case "tpm" -> vm.tpm = true;
            case "error", "paused" -> vm.state = doubt;
            case "unbuilt" -> vm.launched = false;
            case "migrating" -> host.migrate(vm, "live-migration", "running", FakeHost.ELSEWHERE);
            case "stranded" -> {
                vm.state = "error";
                host.migrate(vm, "live-migration", "error", FakeHost.ELSEWHERE);
            }
            case "failed delete" -> {
                vm.state = "error";
                vm.action = "delete";
            }
            default -> vm.task = doubt;
        }
        play(5);
        site.expect(EVACUATE, state, note);
        assertThat(host.evacuated).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "powered, FAILED, has power again",
        "no status, FAILED, in vain",
        "not forced, SKIPPED, no longer forced down",
        "returned, SKIPPED, has returned",
        "moved, SKIPPED, has left",
        "locked, PROPOSED, locked",
        "paused, PROPOSED, paused",
        "silenced, PROPOSED, silence"
    })
    void anApprovalDoesNotOutweighWhatHasChanged(String change, RepairRecord.State state, String note)
            throws Exception {
        vm.localDisk = true;
        play(10);
        site.approve(EVACUATE);
        switch (change) {
            case "powered" -> host.powered = true;
            case "no status" -> host.agent = FakeHost.Agent.HANGS;
            case "not forced" -> host.forcedDown = false;
            case "returned" -> site.returns();
            case "moved" -> vm.host = FakeHost.ELSEWHERE;
            case "locked" -> vm.locked = true;
            case "paused" -> site.desk.pause();
            default -> site.silence(null, Duration.ofHours(1));
        }
        play(30);
        site.expect(EVACUATE, state, note);
        assertThat(host.evacuated).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPauseOrASilenceDoesNotHideWhatAnApprovalWouldCover(boolean paused) throws Exception {
        vm.localDisk = true;
        play(3);
        if (paused) {
            site.desk.pause();
        } else {
            site.silence(null, Duration.ofHours(1));
        }
        play(3);
        site.expect(EVACUATE, PROPOSED, paused ? "paused" : "silence");
        site.expect(EVACUATE, PROPOSED, "its local disk would be lost");
    }

    @Test
    void oneThatOnlyWaitsItsTurnIsNotAnnouncedAsAProposal() throws Exception {
        site.evacuations = 1;
        site.takeOver();
        host.boot("next");
        host.boot("local").localDisk = true;
        var announced = new ArrayList<RepairRecord>();
        var announcer =
                new Announcer(site.journal, () -> Optional.of(site.journal.lease), announced::addAll, Meters.NONE);
        for (int second = 0; second < 10; second++) {
            play(1);
            announcer.round();
        }
        assertThat(announced)
                .filteredOn(repair -> repair.kind() == EVACUATE && repair.state() != RepairRecord.State.RUNNING)
                .extracting(repair -> repair.subject().id() + " " + repair.state())
                .containsExactlyInAnyOrder("local PROPOSED", "web VERIFIED", "next VERIFIED");
    }

    @Test
    void asksForThePowerAgainAfterSlowReads() throws Exception {
        host.atRead = () -> site.pass(Duration.ofSeconds(4));
        play(5);
        site.expect(EVACUATE, VERIFIED, "on compute-2");
    }

    @Test
    void listsAgainWhatAListingMissed() throws Exception {
        host.listsNothing = true;
        play(5);
        host.listsNothing = false;
        play(35);
        site.expect(EVACUATE, VERIFIED, "on compute-2");
    }

    @Test
    void findsTheEffectOfACallWhoseAnswerWasLost() throws Exception {
        host.migrate(vm, "evacuation", "completed", FakeHost.NAME);
        host.faults.put(Act.EVACUATE, Fault.UNKNOWN_WITH_EFFECT);
        play(5);
        site.expect(EVACUATE, VERIFIED, "on compute-2");
        assertThat(vm.evacuations).isOne();
    }

    @Test
    void aNewLeaderFindsTheEffectOfTheOldOnesCall() throws Exception {
        site.crashAt(Act.EVACUATE, true);
        play(5);
        site.expect(EVACUATE, VERIFIED, "on compute-2");
        assertThat(vm.evacuations).isOne();
    }

    @Test
    void aCallOfUnknownOutcomeIsRepeatedOnlyByAPersonsLeave() throws Exception {
        host.migrate(vm, "evacuation", "completed", FakeHost.NAME);
        site.crashAt(Act.EVACUATE, false);
        play(120);
        site.expect(EVACUATE, FAILED, "not sent again unasked");
        assertThat(vm.evacuations).isZero();
        site.approve(EVACUATE);
        play(5);
        site.expect(EVACUATE, VERIFIED, "on compute-2");
    }

    @Test
    void callsAPersonWhereNoHostHasRoom() throws Exception {
        host.full = true;
        play(60);
        site.expect(EVACUATE, FAILED, "found no host");
        host.full = false;
        site.approve(EVACUATE);
        play(5);
        site.expect(EVACUATE, PROPOSED, "in ERROR");
        site.approve(EVACUATE);
        play(5);
        site.expect(EVACUATE, VERIFIED, "on compute-2");
    }

    @Test
    void aStoppedServerThatArrivesRunningIsNoSuccess() throws Exception {
        vm.state = "stopped";
        site.run(3);
        host.work();
        vm.state = "active";
        site.run(2);
        site.expect(EVACUATE, FAILED, "it should be stopped");
    }
}
