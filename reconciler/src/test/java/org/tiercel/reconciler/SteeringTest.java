package org.tiercel.reconciler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.tiercel.core.cloud.Act.HARD_REBOOT;
import static org.tiercel.core.cloud.Act.RESET_TO_ACTIVE;
import static org.tiercel.core.cloud.Act.RESET_TO_ERROR;
import static org.tiercel.core.cloud.Act.SOFT_REBOOT;
import static org.tiercel.core.cloud.Act.STOP;
import static org.tiercel.core.repair.RepairRecord.State.PROPOSED;
import static org.tiercel.core.repair.RepairRecord.State.REJECTED;
import static org.tiercel.core.repair.RepairRecord.State.RUNNING;
import static org.tiercel.core.repair.RepairRecord.State.SKIPPED;
import static org.tiercel.core.repair.RepairRecord.State.VERIFIED;
import static org.tiercel.reconciler.Mishap.LOST_BUILD;
import static org.tiercel.reconciler.Mishap.LOST_DELETE;
import static org.tiercel.reconciler.Mishap.LOST_SOFT_REBOOT;
import static org.tiercel.reconciler.Mishap.LOST_START;
import static org.tiercel.reconciler.Mishap.LOST_STOP;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.Finding;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.repair.Control;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.core.repair.Steering;
import org.tiercel.reconciler.FakeNova.Fault;
import org.tiercel.reconciler.FakeNova.Vm;

/** The modes, the operator's hold, and the limits on automatic repairs. */
class SteeringTest {
    @AutoClose
    private final World world = new World();

    @Test
    void eachKindHasItsOwnMode() throws Exception {
        world.mode(RepairKind.FINISH_STOP, RepairMode.OFF);
        world.mode(RepairKind.FINISH_START, RepairMode.PROPOSE);
        Vm off = world.suffer(LOST_STOP);
        Vm proposed = world.suffer(LOST_START);
        Vm auto = world.suffer(LOST_DELETE);
        world.settle();
        assertThat(off.calls).isEmpty();
        assertThat(world.desk.repairs()).hasSize(2);
        world.expect(proposed, PROPOSED, "is not auto");
        world.expectMended(auto, LOST_DELETE);
    }

    @Test
    void anApprovedRepairRuns() throws Exception {
        Vm vm = proposed();
        world.approve(vm);
        world.settle();
        world.expectMended(vm, LOST_STOP);
    }

    @Test
    void aFullDiskHoldsEvenWhatWasApproved() throws Exception {
        Vm vm = proposed();
        world.halt = Optional.of("disk: data is nearly full");
        world.approve(vm);
        world.settle();
        world.expect(vm, PROPOSED, "waits for the disk: data is nearly full");

        world.halt = Optional.empty();
        world.settle();
        world.expectMended(vm, LOST_STOP);
    }

    @Test
    void turningAKindOffDropsEvenWhatWasApproved() throws Exception {
        Vm vm = proposed();
        world.approve(vm);
        world.mode(RepairMode.OFF);
        world.settle();
        world.expect(vm, SKIPPED, "turned off");
    }

    @Test
    void aProposalEndsWithItsFinding() throws Exception {
        Vm vm = proposed();
        world.open.clear();
        world.settle();
        world.expect(vm, SKIPPED, "resolved first");
    }

    @Test
    void anApprovalDoesNotCoverALockThatItWasNotShown() throws Exception {
        Vm vm = proposed();
        world.approve(vm);
        vm.locked = true;
        world.settle();
        world.expect(vm, PROPOSED, "locked");
        world.approve(vm);
        world.settle();
        world.expectMended(vm, LOST_STOP);
    }

    @Test
    void aSecondOperatorCannotApproveADoubtThatCameAfterTheyLooked() throws Exception {
        Vm vm = proposed();
        var shown = world.repair(vm);
        world.pass(Duration.ofSeconds(1));
        world.desk.approve(shown.id(), shown.updatedAt());
        vm.locked = true;
        world.settle();

        assertThatThrownBy(() -> world.desk.approve(shown.id(), shown.updatedAt()))
                .hasMessageContaining("has changed");

        world.settle();
        world.expect(vm, PROPOSED, "locked");
    }

    @Test
    void anApprovalThatHasWaitedTooLongLapses() throws Exception {
        Vm vm = proposed();
        world.approve(vm);
        world.pass(Duration.ofHours(3));
        world.settle();
        world.expect(vm, PROPOSED, "approval was older");
        world.approve(vm);
        world.settle();
        world.expectMended(vm, LOST_STOP);
    }

    @Test
    void aRejectionHoldsForTheRequestEvenUnderANewFinding() throws Exception {
        Vm vm = proposed();
        world.desk.reject(world.repair(vm).id());
        world.mode(RepairMode.AUTO);
        world.settle();
        world.expect(vm, REJECTED, "rejected");
        world.find(vm, LOST_STOP, Reason.NEVER_RECEIVED);
        world.settle();
        world.expect(vm, PROPOSED, "was rejected");
    }

    @Test
    void refusesToSteerARepairThatIsOver() throws Exception {
        Vm vm = world.suffer(LOST_STOP);
        world.settle();
        String id = world.repair(vm).id();
        assertThatThrownBy(() -> world.desk.approve(id, null))
                .hasMessageEndingWith("is verified, so it cannot be approved");
        assertThatThrownBy(() -> world.desk.reject(id))
                .hasFieldOrPropertyWithValue("why", Steering.Refusal.Why.WRONG_STATE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"r-0123", "", "../control", "r-1/"})
    void knowsNoSuchRepair(String id) {
        assertThatThrownBy(() -> world.desk.approve(id, null))
                .hasFieldOrPropertyWithValue("why", Steering.Refusal.Why.NOT_FOUND);
    }

    @Test
    void aPauseHoldsEvenWhatWasApprovedAndSurvivesARestart() throws Exception {
        Vm vm = proposed();
        world.desk.pause();
        world.approve(vm);
        world.restart();
        world.settle();
        world.expect(vm, PROPOSED, "paused");
        world.desk.resume();
        world.settle();
        world.expectMended(vm, LOST_STOP);
    }

    @Test
    void aPauseStopsARunningRepairThatHasMadeNoCall() throws Exception {
        world.nova.fail(RESET_TO_ACTIVE, Fault.NOT_SENT, 1);
        Vm vm = world.suffer(LOST_STOP);
        world.round();
        world.expect(vm, RUNNING, "under way");
        world.desk.pause();
        world.settle();
        world.expect(vm, PROPOSED, "paused");
    }

    @Test
    void aRepairThatHasResetGoesOnThroughAPauseAndWithoutFindings() throws Exception {
        world.nova.fail(HARD_REBOOT, Fault.NOT_SENT, 1);
        Vm vm = world.suffer(LOST_START);
        world.round();
        world.desk.pause();
        world.findingsRead = false;
        world.restart();
        world.settle();
        world.expectMended(vm, LOST_START);
    }

    @Test
    void theRateLimitHoldsAcrossRoundsAndLeaders() throws Exception {
        world.perMinute = 2;
        world.restart();
        var vms = Stream.generate(() -> world.suffer(LOST_STOP)).limit(7).toList();
        world.round();
        world.round();
        assertThat(acted(vms)).isEqualTo(2);
        world.restart();
        world.settle();
        assertThat(acted(vms)).isEqualTo(2);
        world.expect(vms.get(6), PROPOSED, "at most 2 repairs");
        world.pass(Duration.ofSeconds(6));
        world.round();
        assertThat(acted(vms)).isEqualTo(4);
    }

    @Test
    void repairsThatCouldNotReachTheCloudDoNotAllCallAtOnce() throws Exception {
        world.perMinute = 1;
        world.restart();
        world.nova.fail(RESET_TO_ACTIVE, Fault.NOT_SENT, 100);
        var vms = Stream.generate(() -> world.suffer(LOST_STOP)).limit(3).toList();
        for (int minute = 0; minute < 3; minute++) {
            world.round();
            world.pass(Duration.ofSeconds(61));
        }
        world.nova.fail(RESET_TO_ACTIVE, Fault.NOT_SENT, 0);
        world.round();
        assertThat(acted(vms)).isEqualTo(1);
    }

    @Test
    void theBrakeOutlastsItsFindingAndARestartUntilAResume() throws Exception {
        Vm vm = world.suffer(LOST_STOP);
        Finding mass = world.massFailure();
        world.round();
        world.open.remove(mass);
        world.restart();
        world.settle();
        world.expect(vm, PROPOSED, "mass failure " + mass.id());
        assertThat(world.desk.control()).isEqualTo(new Control(false, mass.id()));
        world.desk.resume();
        world.settle();
        world.expectMended(vm, LOST_STOP);
    }

    @Test
    void aResumeReleasesOnlyTheMassFailureThatIsOpen() throws Exception {
        Finding first = world.massFailure();
        world.round();
        world.desk.resume();
        Vm released = world.suffer(LOST_STOP);
        world.settle();
        world.expectMended(released, LOST_STOP);

        world.open.remove(first);
        Finding second = world.massFailure();
        Vm braked = world.suffer(LOST_STOP);
        world.settle();
        world.expect(braked, PROPOSED, second.id());
        world.approve(braked);
        world.settle();
        world.expectMended(braked, LOST_STOP);
    }

    @Test
    void waitsForADeafComputeEvenOnceApproved() throws Exception {
        Finding deaf = world.deafCompute();
        Vm stop = world.suffer(LOST_STOP);
        Vm build = world.suffer(LOST_BUILD);
        world.round();
        world.approve(stop);
        world.settle();
        world.expect(stop, PROPOSED, "service-deaf");
        world.expectMended(build, LOST_BUILD);
        world.open.remove(deaf);
        world.settle();
        world.expectMended(stop, LOST_STOP);
    }

    @Test
    void startsNothingWhileTiercelIsBlind() throws Exception {
        Vm vm = world.suffer(LOST_STOP);
        world.findingsRead = false;
        world.round();
        assertThat(world.desk.repairs()).isEmpty();
        world.findingsRead = true;
        world.watching = false;
        world.settle();
        world.expect(vm, PROPOSED, "sees the cloud again");
        world.watching = true;
        world.settle();
        world.expectMended(vm, LOST_STOP);
    }

    @ParameterizedTest
    @NullSource
    @EnumSource(names = {"UNKNOWN_WITH_EFFECT", "UNKNOWN_WITH_LATE_EFFECT"})
    void doesNotRetryItsOwnLostRequest(Fault fault) throws Exception {
        world.nova.losesCasts = true;
        world.nova.fail(SOFT_REBOOT, fault, fault == null ? 0 : 1);
        Vm vm = world.suffer(LOST_SOFT_REBOOT);
        world.settle();
        world.nova.landLateCalls();
        world.find(vm, LOST_SOFT_REBOOT, Reason.NEVER_RECEIVED);
        world.settle();
        world.expect(vm, PROPOSED, "Tiercel's own", RESET_TO_ACTIVE, SOFT_REBOOT);
    }

    @Test
    void mendsTheUsersNextLostRequest() throws Exception {
        Vm vm = world.suffer(LOST_STOP);
        world.settle();
        world.find(vm.asked("start", "powering-on", FakeNova.OWNER), LOST_START, Reason.NEVER_RECEIVED);
        world.settle();
        world.expect(vm, VERIFIED, "ACTIVE", RESET_TO_ACTIVE, STOP, RESET_TO_ERROR, HARD_REBOOT);
    }

    @Test
    void aSecondFindingOfOneRequestDoesNotRepeatItsReset() throws Exception {
        world.nova.fail(RESET_TO_ACTIVE, Fault.UNKNOWN_WITHOUT_EFFECT, 1);
        Vm vm = world.suffer(LOST_STOP);
        world.round();
        world.pass(Duration.ofSeconds(1));
        world.find(vm, LOST_STOP, Reason.NEVER_RECEIVED);
        world.round();
        world.expect(vm, PROPOSED, "of the same server", RESET_TO_ACTIVE);
        world.settle();
        world.expect(vm, PROPOSED, "has acted", RESET_TO_ACTIVE);
    }

    private Vm proposed() throws Exception {
        world.mode(RepairMode.PROPOSE);
        Vm vm = world.suffer(LOST_STOP);
        world.settle();
        world.expect(vm, PROPOSED, "needs approval");
        return vm;
    }

    private static long acted(List<Vm> vms) {
        return vms.stream().filter(vm -> !vm.calls.isEmpty()).count();
    }
}
