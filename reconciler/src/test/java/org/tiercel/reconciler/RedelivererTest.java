package org.tiercel.reconciler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.tiercel.core.cloud.Act.REDELIVER;
import static org.tiercel.core.repair.RepairRecord.State.PROPOSED;
import static org.tiercel.core.repair.RepairRecord.State.SKIPPED;
import static org.tiercel.core.repair.RepairRecord.State.VERIFIED;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.Finding;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.reconciler.FakeNova.Vm;

class RedelivererTest {
    @AutoClose
    private final World world = new World();

    private Vm lose(Mishap mishap) {
        Vm vm = world.suffer(mishap);
        world.casts.keep(world.open.get(0), vm);
        return vm;
    }

    @ParameterizedTest
    @EnumSource(names = {"LOST_STOP", "LOST_START", "LOST_SOFT_REBOOT", "LOST_DELETE", "LOST_BUILD", "BUILD_REQUEST"})
    void takesThePlaceOfAReset(Mishap mishap) throws Exception {
        Vm vm = lose(mishap);
        world.settle();
        world.expect(vm, VERIFIED, "the server is", REDELIVER);
    }

    @ParameterizedTest
    @EnumSource(names = {"OFF", "PROPOSE"})
    void doesNotHoldUpAnAutomaticReset(RepairMode mode) throws Exception {
        world.mode(RepairKind.REDELIVER, mode);
        Vm vm = lose(Mishap.LOST_STOP);
        world.settle();
        world.expectMended(vm, Mishap.LOST_STOP);
    }

    @Test
    void givesWayWhenTheBusObjects() throws Exception {
        world.casts.objection = "the queue has 2 consumers";
        Vm vm = lose(Mishap.LOST_BUILD);
        world.settle();
        assertThat(vm.calls).isEqualTo(Mishap.LOST_BUILD.calls());
    }

    @Test
    void isNotSentWhileAnotherWorkerMayHoldTheCast() throws Exception {
        Vm vm = lose(Mishap.BUILD_REQUEST);
        world.open.replaceAll(finding -> finding.mendedBy(List.of(), Map.of(Finding.MAY_GO_ON, "true")));
        world.settle();
        assertThat(world.repair(vm).kind()).isEqualTo(RepairKind.DELETE_BUILD_REQUEST);
        assertThat(vm.calls).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"slow", "later request", "locked", "old", "restarted"})
    void anApprovalSendsNothingOnceThingsHaveChanged(String change) throws Exception {
        world.mode(RepairMode.PROPOSE);
        Vm vm = lose(Mishap.LOST_STOP);
        world.settle();
        String id = world.repair(vm).id();
        switch (change) {
            case "slow" -> vm.begun();
            case "later request" -> vm.asked("stop", "powering-off", FakeNova.OWNER);
            case "locked" -> vm.locked = true;
            case "old" -> world.pass(World.MAX_INTENT_AGE);
            default -> world.casts.forget();
        }
        world.desk.approve(id, null);
        world.settle();
        assertThat(world.journal.read(id).orElseThrow().repair())
                .extracting(RepairRecord::kind, RepairRecord::state)
                .containsExactly(RepairKind.REDELIVER, SKIPPED);
        assertThat(vm.calls).isEmpty();
    }

    @Test
    void aCrashBeforePublishingLeavesItUnsentForGood() throws Exception {
        Vm vm = lose(Mishap.LOST_BUILD);
        world.casts.beforePublishing = () -> {
            throw new IllegalStateException("crash");
        };
        assertThatThrownBy(world::round).hasMessage("crash");
        world.casts.beforePublishing = () -> {};
        world.restart();
        String id = world.repair(vm).id();
        world.settle();
        world.settle();

        assertThatThrownBy(() -> world.desk.approve(id, null)).hasMessageContaining("is failed");
        world.expect(vm, SKIPPED, "may yet run");
    }

    @Test
    void aStopWhoseCopyIsLostTooGetsAProposalAndNoSecondCopy() throws Exception {
        world.casts.losesCopies = true;
        Vm vm = lose(Mishap.LOST_STOP);
        world.settle();
        world.find(vm, Mishap.LOST_STOP, Finding.Reason.NEVER_RECEIVED);
        world.settle();
        world.expect(vm, PROPOSED, "has acted", REDELIVER);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBatchIsSentOnceAndOnlyIfAllOfItWaits(boolean whole) throws Exception {
        Vm first = world.suffer(Mishap.BUILD_REQUEST);
        Vm second = world.suffer(Mishap.BUILD_REQUEST);
        world.casts.keep(world.open.get(0), first, second);
        second.gone = !whole;
        world.settle();
        assertThat(first.calls).isEqualTo(second.calls).hasSize(whole ? 1 : 0);
    }

    @ParameterizedTest
    @CsvSource({"compute_post_live_migration_at_destination, VERIFIED", "compute_live_migration, FAILED"})
    void aLiveMigrationThatWasRolledBackIsNotVerified(String lastEvent, RepairRecord.State outcome) throws Exception {
        world.casts.losesCopies = true;
        Vm vm = world.nova.boot().asked("live-migration", "migrating", FakeNova.OWNER);
        var asked = vm.action;
        var finding = world.find(
                new Subject(Subject.Type.SERVER, vm.id, vm.id),
                Finding.Reason.NEVER_RECEIVED,
                asked.requestId(),
                Operation.LIVE_MIGRATE,
                ServiceId.conductor("bus").id());
        world.casts.keep(finding, vm);
        world.round();

        vm.task = null;
        var steps = List.of(new ServerAction.Step(lastEvent, FakeNova.HOST, true));
        vm.action = new ServerAction(asked.name(), asked.requestId(), asked.projectId(), asked.startedAt(), steps);
        world.round();

        assertThat(world.journal
                        .read(new LostCast(finding).repairId())
                        .orElseThrow()
                        .repair()
                        .state())
                .isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource({
        "PAUSE, pause, pausing, active, NEVER_RECEIVED, RESET_TO_ACTIVE PAUSE",
        "SHELVE, shelve, shelving, active, NEVER_RECEIVED, RESET_TO_ACTIVE SHELVE",
        "SNAPSHOT, createImage, image_snapshot_pending, active, NEVER_RECEIVED, RESET_TO_ACTIVE",
        "BACKUP, createBackup, image_backup, stopped, NEVER_RECEIVED, RESET_TO_ERROR STOP",
        "SNAPSHOT, createImage, image_snapshot_pending, paused, NEVER_RECEIVED, neither is true",
        "SUSPEND, suspend, suspending, active, OWNER_RESTARTED, guest is unknown",
        "UNPAUSE, unpause, unpausing, paused, NEVER_RECEIVED, neither is true",
        "REBUILD, rebuild, rebuilding, active, NEVER_RECEIVED, already names the new image",
        "EVACUATE, evacuate, rebuilding, active, NEVER_RECEIVED, ends no migration",
        "LIVE_MIGRATE, live-migration, migrating, active, OWNER_DOWN, ends no migration"
    })
    void withNoCastKeptAResetIsProposedOnlyWhereItIsTrue(
            Operation operation, String action, String task, String state, Finding.Reason reason, String outcome)
            throws Exception {
        world.mode(RepairMode.PROPOSE);
        Vm vm = world.nova.boot().asked(action, task, FakeNova.OWNER);
        if (!state.equals("active")) {
            vm.off(state);
        }
        world.find(
                new Subject(Subject.Type.SERVER, vm.id, vm.id),
                reason,
                vm.action.requestId(),
                operation,
                ServiceId.compute(FakeNova.HOST).id());
        world.settle();

        if (outcome.startsWith("RESET")) {
            assertThat(world.repair(vm).calls().stream().map(call -> call.act().name()))
                    .containsExactly(outcome.split(" ", -1));
            assertThat(world.repair(vm).note().contains("Tiercel's project")).isEqualTo(operation == Operation.SHELVE);
        } else {
            world.expect(vm, SKIPPED, outcome);
        }
    }
}
