package org.tiercel.reconciler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.core.cloud.Act.REDELIVER;
import static org.tiercel.core.repair.RepairRecord.State.FAILED;
import static org.tiercel.core.repair.RepairRecord.State.PROPOSED;
import static org.tiercel.core.repair.RepairRecord.State.SKIPPED;
import static org.tiercel.core.repair.RepairRecord.State.VERIFIED;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.Finding;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.ServerAction.Step;
import org.tiercel.reconciler.FakeNova.Vm;

/** A resize whose destination has died in its last handler, and restarted. */
class RerunTest {
    private static final Step OPEN = new Step("compute_finish_resize", FakeNova.HOST, false);
    private static final Map<String, String> PREPARING = Map.of("cast", "finish_resize");

    @AutoClose
    private final World world = new World();

    private final Vm vm = world.nova.boot().asked("resize", "resize_migrated", FakeNova.OWNER);

    private void records(Step... runs) {
        var steps = new ArrayList<>(List.of(
                new Step("compute_prep_resize", FakeNova.HOST, true),
                new Step("compute_resize_instance", "source", true)));
        steps.addAll(List.of(runs));
        vm.action = new ServerAction("resize", vm.action.requestId(), FakeNova.OWNER, world.now, steps);
    }

    private void cutShort(Map<String, String> details) {
        records(OPEN);
        world.find(
                new Subject(Subject.Type.SERVER, vm.id, vm.id),
                Finding.Reason.OWNER_RESTARTED,
                vm.action.requestId(),
                Operation.RESIZE,
                ServiceId.compute(FakeNova.HOST).id());
        world.open.replaceAll(finding -> finding.mendedBy(List.of(), details));
        world.casts.losesCopies = true;
        world.casts.keep(world.open.get(0), vm);
    }

    @Test
    void isFinishedByACopyOfItsCast() throws Exception {
        cutShort(PREPARING);
        world.round();
        records(new Step(OPEN.name(), FakeNova.HOST, true), OPEN);
        vm.state = "resized";
        vm.task = null;
        world.round();
        world.expect(vm, VERIFIED, "", REDELIVER);
    }

    @Test
    void theRunThatWasCutShortIsNoReceiptOfTheCopy() throws Exception {
        cutShort(PREPARING);
        world.round();
        world.open.clear();
        world.pass(Redeliverer.RECEIPT.plusSeconds(1));
        world.round();
        world.expect(vm, FAILED, "no receipt of the copy", REDELIVER);
    }

    @Test
    void needsApprovalWhereItsGuestMayRun() throws Exception {
        cutShort(Map.of("cast", "finish_resize", Finding.GUEST_MAY_RUN, "true"));
        world.settle();
        world.expect(vm, PROPOSED, "may have started the guest");
    }

    @Test
    void aFindingThatNamesNoCastGetsNoCopy() {
        cutShort(Map.of());
        assertThat(LostCast.of(world.open.get(0))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSecondDestinationPreparesAgainUnlessTheSourceHasBegun(boolean begun) throws Exception {
        vm.task = "resize_prep";
        cutShort(Map.of("cast", "prep_resize"));
        var steps = new ArrayList<>(List.of(
                new Step("compute_prep_resize", "first-choice", true),
                new Step("compute_prep_resize", FakeNova.HOST, false)));
        if (begun) {
            steps.add(new Step("compute_resize_instance", "source", false));
        }
        vm.action = new ServerAction("resize", vm.action.requestId(), FakeNova.OWNER, world.now, steps);
        world.round();
        assertThat(vm.calls).hasSize(begun ? 0 : 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"task moved on", "running again", "never recorded"})
    void isOtherwiseLeftToAPerson(String state) throws Exception {
        cutShort(PREPARING);
        switch (state) {
            case "task moved on" -> vm.task = "resize_finish";
            case "running again" -> records(OPEN, OPEN);
            default -> records();
        }
        world.settle();
        world.expect(vm, SKIPPED, "no repair is safe");
        assertThat(vm.calls).isEmpty();
    }
}
