package org.tiercel.reconciler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.core.cloud.Act.FREE_ALLOCATION;
import static org.tiercel.core.cloud.Act.RESET_TO_ACTIVE;
import static org.tiercel.core.cloud.Act.RESET_TO_ERROR;
import static org.tiercel.core.cloud.Act.STOP;
import static org.tiercel.core.repair.RepairRecord.State.FAILED;
import static org.tiercel.core.repair.RepairRecord.State.PROPOSED;
import static org.tiercel.core.repair.RepairRecord.State.SKIPPED;
import static org.tiercel.core.repair.RepairRecord.State.VERIFIED;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.core.Finding;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.reconciler.FakeNova.Vm;

/** The repair of a request that reached no service. */
class UnsentRepairTest {
    @AutoClose
    private final World world = new World();

    private final Vm vm =
            world.nova.boot().asked("create", null, FakeNova.OWNER).begun();

    private void find(Reason reason, String request, Operation operation, String owner, Map<String, String> details) {
        world.find(new Subject(Subject.Type.SERVER, vm.id, vm.id), reason, request, operation, owner);
        world.open.replaceAll(finding -> finding.mendedBy(List.of(), details));
    }

    private void unrecorded(Operation operation, String task) {
        world.pass(Duration.ofDays(1));
        vm.task = task;
        find(
                Reason.NEVER_SENT,
                "req-unrecorded",
                operation,
                null,
                Map.of(
                        "untouched_on",
                        FakeNova.HOST,
                        "last_action",
                        vm.action.requestId(),
                        "asked_at",
                        world.now.toString()));
    }

    private void resize(Reason reason, String owner, Map<String, String> details) {
        vm.asked("resize", "resize_prep", FakeNova.OWNER);
        find(reason, vm.action.requestId(), Operation.RESIZE, owner, details);
    }

    @ParameterizedTest
    @CsvSource({"STOP, powering-off", "DELETE, deleting", "RESIZE, resize_prep", "REBOOT, rebooting_hard"})
    void onlyClearsTheTask(Operation operation, String task) throws Exception {
        unrecorded(operation, task);
        world.settle();
        world.expect(vm, VERIFIED, "ACTIVE", RESET_TO_ACTIVE);
        assertThat(vm.harm).isEmpty();
    }

    @Test
    void leavesAStoppedServerStopped() throws Exception {
        vm.off("stopped");
        unrecorded(Operation.START, "powering-on");
        world.settle();
        world.expect(vm, VERIFIED, "", RESET_TO_ERROR, STOP);
        assertThat(vm.state).isEqualTo("stopped");
    }

    @ParameterizedTest
    @CsvSource({"REBUILD, rebuilding", "LIVE_MIGRATE, migrating"})
    void leavesWhatAResetDoesNotUndo(Operation operation, String task) throws Exception {
        unrecorded(operation, task);
        world.settle();
        world.expect(vm, SKIPPED, "no repair is safe");
    }

    @Test
    void leavesOneThatIsRecordedAfterAll() throws Exception {
        unrecorded(Operation.STOP, "powering-off");
        vm.asked("stop", "powering-off", FakeNova.OWNER);
        world.settle();
        world.expect(vm, SKIPPED, "another request");
    }

    @Test
    void onlyProposesForAnOldTask() throws Exception {
        unrecorded(Operation.DELETE, "deleting");
        world.pass(World.MAX_INTENT_AGE.plusSeconds(1));
        world.settle();
        world.expect(vm, PROPOSED, "older than");
    }

    @Test
    void waitsWhileItsComputeHasFailed() throws Exception {
        unrecorded(Operation.STOP, "powering-off");
        Finding deaf = world.deafCompute();
        world.settle();
        world.expect(vm, PROPOSED, "waits, because");
        world.open.remove(deaf);
        world.settle();
        world.expect(vm, VERIFIED, "ACTIVE", RESET_TO_ACTIVE);
    }

    @Test
    void onlyProposesWhereTheApiMayYetSendIt() throws Exception {
        resize(Reason.NEVER_SENT, null, Map.of("untouched_on", FakeNova.HOST, "may_go_on", "true"));
        world.settle();
        world.expect(vm, PROPOSED, "may yet let the request go on");
    }

    @Test
    void abandonsAMoveThatTheConductorNeverGot() throws Exception {
        resize(Reason.NEVER_RECEIVED, ServiceId.conductor("bus").id(), Map.of("untouched_on", FakeNova.HOST));
        world.settle();
        world.expect(vm, VERIFIED, "ACTIVE", RESET_TO_ACTIVE);
    }

    @Test
    void leavesAMoveThatTheConductorHasBegunSince() throws Exception {
        resize(Reason.NEVER_SENT, null, Map.of("untouched_on", FakeNova.HOST));
        vm.begun();
        world.settle();
        world.expect(vm, SKIPPED, "has begun");
    }

    private void uncastBuild(Map<String, String> details) {
        vm.off("building").asked("create", "scheduling", FakeNova.OWNER).host = null;
        find(
                Reason.NEVER_SENT,
                vm.action.requestId(),
                Operation.CREATE,
                ServiceId.conductor("bus").id(),
                details);
    }

    @Test
    void failsABuildThatWentToNoCompute() throws Exception {
        uncastBuild(Map.of());
        world.settle();
        world.expect(vm, VERIFIED, "holds no allocation", RESET_TO_ERROR, FREE_ALLOCATION);
    }

    @Test
    void proposesADeleteAndNoResetWhileItsBuildRequestStands() throws Exception {
        uncastBuild(Map.of());
        vm.buildRequest = true;
        world.settle();
        world.expect(vm, PROPOSED, "its owner has not asked for a delete");
    }

    @Test
    void proposesNoDeleteIfAComputeBeginsJustAfterTheListing() throws Exception {
        uncastBuild(Map.of());
        vm.buildRequest = true;
        world.nova.afterListing = vm::begun;
        world.settle();
        world.expect(vm, SKIPPED, "taken the build up after all");
    }

    @Test
    void onlyProposesThatWhereAWorkerMayHoldIt() throws Exception {
        uncastBuild(Map.of(Finding.MAY_GO_ON, "true"));
        world.settle();
        world.expect(vm, PROPOSED, "may yet let the request go on");
    }

    @Test
    void leavesTheBuildOnceAComputeHasBegunIt() throws Exception {
        uncastBuild(Map.of());
        vm.begun();
        world.settle();
        world.expect(vm, SKIPPED, "has begun");
    }

    @Test
    void leavesItsAllocationIfThatHappensAfterTheReset() throws Exception {
        uncastBuild(Map.of());
        world.nova.afterCall = act -> vm.begun();
        world.settle();
        world.expect(vm, FAILED, "after all", RESET_TO_ERROR);
    }
}
