package org.tiercel.reconciler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.EnumSource.Mode.EXCLUDE;
import static org.junit.jupiter.params.provider.EnumSource.Mode.MATCH_ALL;
import static org.tiercel.core.cloud.Act.FREE_ALLOCATION;
import static org.tiercel.core.cloud.Act.HARD_REBOOT;
import static org.tiercel.core.cloud.Act.RESET_TO_ACTIVE;
import static org.tiercel.core.cloud.Act.RESET_TO_ERROR;
import static org.tiercel.core.cloud.Act.STOP;
import static org.tiercel.core.repair.RepairRecord.State.FAILED;
import static org.tiercel.core.repair.RepairRecord.State.PROPOSED;
import static org.tiercel.core.repair.RepairRecord.State.RUNNING;
import static org.tiercel.core.repair.RepairRecord.State.SKIPPED;
import static org.tiercel.core.repair.RepairRecord.State.VERIFIED;
import static org.tiercel.reconciler.Mishap.BUILD_REQUEST;
import static org.tiercel.reconciler.Mishap.CRASHED_BUILD;
import static org.tiercel.reconciler.Mishap.LOST_BUILD;
import static org.tiercel.reconciler.Mishap.LOST_DELETE;
import static org.tiercel.reconciler.Mishap.LOST_HARD_REBOOT;
import static org.tiercel.reconciler.Mishap.LOST_SOFT_REBOOT;
import static org.tiercel.reconciler.Mishap.LOST_START;
import static org.tiercel.reconciler.Mishap.LOST_STOP;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.Finding;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.reconciler.FakeNova.Vm;

/** What each repair does, and when it must not. */
class RepairsTest {
    @AutoClose
    private final World world = new World();

    @ParameterizedTest
    @EnumSource(mode = EXCLUDE, names = "BUILD_REQUEST")
    void mendsWithExactlyTheseCalls(Mishap mishap) throws Exception {
        Vm vm = world.suffer(mishap);
        world.settle();
        world.expectMended(vm, mishap);
        assertThat(world.repair(vm).calls())
                .extracting(RepairRecord.Call::request)
                .isEqualTo(
                        mishap.calls().stream().map(act -> act.describe(vm.id)).toList());
    }

    @ParameterizedTest
    @EnumSource(
            mode = EXCLUDE,
            names = {"BUILD_REQUEST", "LOST_BUILD", "CRASHED_BUILD"})
    void anAcceptedCallIsNotYetARepair(Mishap mishap) throws Exception {
        world.nova.losesCasts = true;
        Vm vm = world.suffer(mishap);
        world.settle();
        assertThat(world.repair(vm).state()).isEqualTo(RUNNING);
        world.pass(World.VERIFY_WITHIN);
        world.settle();
        world.expect(vm, FAILED, "still, after 2 min", mishap.calls().toArray(Act[]::new));
    }

    @Test
    void waitsForAServerThatShowsAsDeletedToGo() throws Exception {
        Vm vm = world.suffer(Mishap.LOST_DELETE);
        world.round();
        vm.begun().off("deleted").task = null;
        world.round();
        assertThat(world.repair(vm).state()).isEqualTo(RUNNING);
        world.settle();
        world.expectMended(vm, Mishap.LOST_DELETE);
    }

    @Test
    void failsWhereTheTaskEndsShortOfTheGoal() throws Exception {
        Vm vm = world.suffer(LOST_START);
        world.round();
        vm.begun().task = null;
        world.round();
        world.expect(vm, FAILED, "but the server is ERROR", RESET_TO_ERROR, HARD_REBOOT);
    }

    @Test
    void aRebootThatNoComputeBeganIsNotVerified() throws Exception {
        Vm vm = world.suffer(LOST_HARD_REBOOT);
        world.round();
        vm.task = null;
        world.round();
        world.expect(vm, FAILED, "no compute began", HARD_REBOOT);
    }

    @Test
    void failsWherePlacementKeepsTheAllocation() throws Exception {
        world.nova.keepsAllocations = true;
        Vm vm = world.suffer(LOST_BUILD);
        world.settle();
        world.expect(vm, FAILED, "still holds", RESET_TO_ERROR, FREE_ALLOCATION);
    }

    @Test
    void yieldsToARequestThatFollowsItsOwn() throws Exception {
        Vm vm = world.suffer(LOST_STOP);
        world.round();
        world.nova.work();
        vm.asked("start", "powering-on", FakeNova.OWNER).finish();
        world.settle();
        world.expect(vm, SKIPPED, "a later request took over", RESET_TO_ACTIVE, STOP);
    }

    @ParameterizedTest
    @EnumSource(
            mode = EXCLUDE,
            names = {"BUILD_REQUEST", "LOST_BUILD", "CRASHED_BUILD"})
    void leavesAloneWhatADownComputeHas(Mishap mishap) throws Exception {
        Vm vm = world.suffer(mishap, Reason.OWNER_DOWN);
        world.nova.computeUp = false;
        world.settle();
        world.expect(vm, SKIPPED, "down and not fenced");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void waitsForAComputeThatIsDownForAWhile(boolean proposedFirst) throws Exception {
        Vm vm = world.suffer(LOST_DELETE);
        if (proposedFirst) {
            world.desk.pause();
            world.round();
            world.desk.resume();
        }
        world.nova.computeUp = false;
        world.settle();
        assertThat(vm.calls).isEmpty();
        world.nova.computeUp = true;
        world.settle();
        world.expectMended(vm, LOST_DELETE);
    }

    @Test
    void leavesABuildWhoseComputeIsBack() throws Exception {
        Vm vm = world.suffer(CRASHED_BUILD);
        world.nova.computeUp = true;
        world.settle();
        world.expect(vm, SKIPPED, "up again");
    }

    @ParameterizedTest
    @EnumSource(mode = MATCH_ALL, names = "LOST_.*")
    void leavesALostRequestThatHasBegunAfterAll(Mishap mishap) throws Exception {
        Vm vm = world.suffer(mishap).begun();
        world.settle();
        world.expect(vm, SKIPPED, "has begun");
    }

    @ParameterizedTest
    @EnumSource(mode = EXCLUDE, names = "BUILD_REQUEST")
    void leavesARequestThatIsOver(Mishap mishap) throws Exception {
        Vm vm = world.suffer(mishap);
        vm.finish();
        world.settle();
        world.expect(vm, SKIPPED, "is over");
    }

    @ParameterizedTest
    @EnumSource(mode = EXCLUDE, names = "BUILD_REQUEST")
    void leavesANewerRequestOfTheSameKind(Mishap mishap) throws Exception {
        Vm vm = world.suffer(mishap);
        vm.asked(vm.action.name(), vm.task, FakeNova.OWNER);
        world.settle();
        world.expect(vm, SKIPPED, "another request");
    }

    @Test
    void leavesAServerThatHasMoved() throws Exception {
        Vm vm = world.suffer(LOST_STOP);
        vm.host = "compute-2";
        world.settle();
        world.expect(vm, SKIPPED, "now on compute-2");
    }

    @Test
    void neverResetsARescuedServerToStopIt() throws Exception {
        Vm vm = world.suffer(LOST_STOP);
        vm.state = "rescued";
        world.settle();
        world.expect(vm, SKIPPED, "no repair is known to be safe");
    }

    @ParameterizedTest
    @EnumSource
    void onlyProposesForALockedServer(Mishap mishap) throws Exception {
        Vm vm = world.suffer(mishap);
        vm.locked = true;
        needsApproval(vm, "locked");
        world.expectMended(vm, mishap);
    }

    @ParameterizedTest
    @EnumSource
    void onlyProposesForAServerWithATpm(Mishap mishap) throws Exception {
        Vm vm = world.suffer(mishap);
        vm.tpm = true;
        needsApproval(vm, "vTPM");
        world.expectMended(vm, mishap);
    }

    @ParameterizedTest
    @EnumSource
    void onlyProposesForAnOldIntent(Mishap mishap) throws Exception {
        Vm vm = world.suffer(mishap);
        world.pass(World.MAX_INTENT_AGE.plusSeconds(1));
        needsApproval(vm, "older than 15 min");
        world.expectMended(vm, mishap);
    }

    @Test
    void finishesAnIntentThatComesOfAgeBetweenItsCalls() throws Exception {
        Vm vm = world.suffer(LOST_START);
        world.pass(World.MAX_INTENT_AGE);
        world.nova.afterCall = act -> world.pass(Duration.ofSeconds(1));
        world.settle();
        world.expectMended(vm, LOST_START);
    }

    @ParameterizedTest
    @CsvSource(
            value = {"admin", "nobody"},
            nullValues = "nobody")
    void onlyProposesADeleteThatTheOwnerDidNotAskFor(String project) throws Exception {
        Vm vm = world.nova.boot().asked("delete", "deleting", project);
        world.find(vm, LOST_DELETE, Reason.NEVER_RECEIVED);
        needsApproval(vm, "not asked for by the project");
        world.expectMended(vm, LOST_DELETE);
    }

    @Test
    void onlyProposesToDeleteABuildRequest() throws Exception {
        Vm vm = world.suffer(BUILD_REQUEST);
        needsApproval(vm, "has not asked for a delete");
        world.expectMended(vm, BUILD_REQUEST);
    }

    @Test
    void sparesABuildRequestThatIsTakenUpBeforeItsApproval() throws Exception {
        Vm vm = world.suffer(BUILD_REQUEST);
        world.round();
        vm.asked("create", "scheduling", FakeNova.OWNER);
        world.approve(vm);
        world.settle();
        world.expect(vm, SKIPPED, "taken the build up");
    }

    @Test
    void asksForNoHardRebootInPlaceOfASoftOne() throws Exception {
        Vm vm = world.suffer(LOST_SOFT_REBOOT).off("active");
        world.settle();
        world.expect(vm, SKIPPED, "a hard one was not asked for");
    }

    @ParameterizedTest
    @CsvSource({"reboot_started, RESET_TO_ACTIVE, SOFT_REBOOT", "reboot_started_hard, RESET_TO_ERROR, HARD_REBOOT"})
    void onlyProposesARebootThatMayHaveHappened(String task, Act reset, Act reboot) throws Exception {
        Vm vm = world.suffer(LOST_SOFT_REBOOT, Reason.OWNER_RESTARTED).begun();
        vm.task = task;
        needsApproval(vm, "may have rebooted already");
        world.expect(vm, VERIFIED, "ACTIVE", reset, reboot);
    }

    @Test
    void doesNotCutThePowerOfAGuestThatStartedWhileItsRepairWaited() throws Exception {
        Vm vm = world.suffer(LOST_START);
        world.desk.pause();
        world.round();
        vm.power = Server.Power.RUNNING;
        world.desk.resume();
        world.settle();
        world.expect(vm, PROPOSED, "would lose power");
    }

    @Test
    void dropsAResetToActiveThatIsNoLongerTrue() throws Exception {
        Vm vm = world.suffer(LOST_STOP);
        world.desk.pause();
        world.round();
        vm.off("active");
        world.desk.resume();
        world.settle();
        world.expect(vm, SKIPPED, "no longer fit");
    }

    @ParameterizedTest
    @CsvSource({"NEVER_RECEIVED, compute-1", "OWNER_RESTARTED,", "OWNER_DOWN,"})
    void keepsTheAllocationUnlessTheCastIsLostAndThereIsNoHost(Reason reason, String host) throws Exception {
        Vm vm = world.suffer(LOST_BUILD, reason);
        vm.host = host;
        world.nova.computeUp = reason != Reason.OWNER_DOWN;
        world.settle();
        world.expect(vm, VERIFIED, "ERROR", RESET_TO_ERROR);
    }

    @Test
    void finishesAStopThatItsHandlerGaveUp() throws Exception {
        Vm vm = world.suffer(Mishap.INTERRUPTED_STOP, Reason.OWNER_GAVE_UP);
        world.settle();
        Mishap.INTERRUPTED_STOP.assertMended(vm);
    }

    @Test
    void failsABuildThatWasGivenUpBeforeItsGuest() throws Exception {
        Vm vm = world.suffer(LOST_BUILD, Reason.OWNER_GAVE_UP).begun();
        world.settle();
        world.expect(vm, VERIFIED, "ERROR", RESET_TO_ERROR);
    }

    @Test
    void onlyProposesToFailABuildThatWasGivenUpWhileItSpawned() throws Exception {
        Vm vm = world.suffer(LOST_BUILD, Reason.OWNER_GAVE_UP).begun();
        vm.task = "spawning";
        needsApproval(vm, "its guest may be running");
    }

    private Vm unrecorded(Mishap mishap, String task, String... more) {
        Vm vm = mishap.befall(world.nova);
        vm.task = task;
        world.find(vm, mishap, Reason.OWNER_GAVE_UP);
        var details = new HashMap<>(Map.of(Finding.UNRECORDED, "compute_handler"));
        List.of(more).forEach(detail -> details.put(detail, "true"));
        world.open.replaceAll(finding -> finding.mendedBy(List.of(), details));
        return vm;
    }

    @ParameterizedTest
    @CsvSource({"LOST_BUILD,scheduling", "LOST_STOP,powering-off", "LOST_DELETE,soft-deleting"})
    void onlyProposesWhereAHandlerThatBeginsLateWouldDoHarm(Mishap mishap, String task) throws Exception {
        needsApproval(unrecorded(mishap, task, Finding.MAY_GO_ON), "may yet let the request go on");
    }

    @Test
    void finishesAStopWhoseHandlerWaitsNoLonger() throws Exception {
        Vm vm = unrecorded(LOST_STOP, "powering-off");
        world.settle();
        LOST_STOP.assertMended(vm);
    }

    @Test
    void finishesADeleteThatALateHandlerCannotHarm() throws Exception {
        Vm vm = unrecorded(Mishap.LOST_DELETE, "deleting", Finding.MAY_GO_ON);
        world.settle();
        Mishap.LOST_DELETE.assertMended(vm);
    }

    @Test
    void leavesAHandlerAloneWhoseStartIsRecordedLate() throws Exception {
        Vm vm = world.suffer(LOST_STOP, Reason.OWNER_GAVE_UP).begun();
        String handler = vm.action.steps().get(0).name();
        world.open.replaceAll(finding -> finding.mendedBy(List.of(), Map.of(Finding.UNRECORDED, handler)));
        world.settle();
        world.expect(vm, SKIPPED, "a compute has begun the request");
    }

    @ParameterizedTest
    @EnumSource(mode = EXCLUDE, names = "BUILD_REQUEST")
    void proposesNothingForASlowRequestThatAComputeHas(Mishap mishap) throws Exception {
        Vm vm = world.suffer(mishap, Reason.OVERDUE);
        world.settle();
        world.pass(Duration.ofHours(1));
        world.settle();
        assertThat(world.desk.repairs()).isEmpty();
        assertThat(vm.calls).isEmpty();
    }

    @Test
    void onlyProposesToFailASlowBuildThatNobodyHasAndOnlyOnceItIsOld() throws Exception {
        Vm vm = LOST_BUILD.befall(world.nova);
        world.find(vm, BUILD_REQUEST, Reason.OVERDUE);
        world.settle();
        assertThat(world.desk.repairs()).isEmpty();
        world.pass(World.MAX_INTENT_AGE);
        needsApproval(vm, "nothing proves");
        world.expect(vm, VERIFIED, "ERROR", RESET_TO_ERROR);
    }

    @ParameterizedTest
    @EnumSource(
            mode = EXCLUDE,
            names = {"BUILD_REQUEST", "LOST_HARD_REBOOT", "CRASHED_BUILD"})
    void stopsWhereAUserActsAfterTheReset(Mishap mishap) throws Exception {
        Vm vm = world.suffer(mishap);
        // The request is over at once, so that only the server's latest action gives it away.
        world.nova.afterCall = act -> vm.asked("rebuild", null, FakeNova.OWNER);
        world.settle();
        world.expect(vm, FAILED, "someone else has acted", mishap.calls().get(0));
    }

    @Test
    void stopsWhereAUserLocksTheServerAfterTheReset() throws Exception {
        Vm vm = world.suffer(LOST_DELETE);
        world.nova.afterCall = act -> vm.locked = true;
        world.settle();
        world.expect(vm, FAILED, "locked", RESET_TO_ACTIVE);
        world.approve(vm);
        world.settle();
        world.expectMended(vm, LOST_DELETE);
    }

    @Test
    void doesNotDeleteOnAComputeThatGoesDownAfterTheReset() throws Exception {
        Vm vm = world.suffer(LOST_DELETE);
        world.nova.afterCall = act -> world.nova.computeUp = false;
        world.settle();
        world.expect(vm, FAILED, "gone down", RESET_TO_ACTIVE);
    }

    @ParameterizedTest
    @EnumSource(names = {"LOST_START", "LOST_SOFT_REBOOT", "LOST_BUILD"})
    void stopsWhereTheCastTurnsUpAfterTheReset(Mishap mishap) throws Exception {
        Vm vm = world.suffer(mishap);
        world.nova.afterCall = act -> vm.begun();
        world.settle();
        world.expect(vm, FAILED, "after all", mishap.calls().get(0));
    }

    @Test
    void keepsTheAllocationOfAServerThatGetsAHostAfterTheReset() throws Exception {
        Vm vm = world.suffer(LOST_BUILD);
        world.nova.afterCall = act -> vm.host = FakeNova.HOST;
        world.settle();
        world.expect(vm, FAILED, "has a host", RESET_TO_ERROR);
    }

    @Test
    void stopsAServerThatALateCastLeftActiveWithNoGuest() throws Exception {
        Vm vm = world.suffer(LOST_STOP);
        world.nova.afterCall = act -> {
            if (act == RESET_TO_ACTIVE) {
                vm.finish();
            }
        };
        world.settle();
        world.expectMended(vm, LOST_STOP);
    }

    private void needsApproval(Vm vm, String doubt) throws Exception {
        world.settle();
        world.expect(vm, PROPOSED, doubt);
        world.approve(vm);
        world.settle();
    }
}
