package org.tiercel.reconciler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.core.cloud.Act.DELETE;
import static org.tiercel.core.cloud.Act.FREE_ALLOCATION;
import static org.tiercel.core.cloud.Act.HARD_REBOOT;
import static org.tiercel.core.cloud.Act.RESET_TO_ACTIVE;
import static org.tiercel.core.cloud.Act.RESET_TO_ERROR;
import static org.tiercel.core.cloud.Act.SOFT_REBOOT;
import static org.tiercel.core.cloud.Act.STOP;
import static org.tiercel.reconciler.FakeNova.OWNER;

import java.util.List;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.core.cloud.Act;
import org.tiercel.reconciler.FakeNova.Vm;

/** The ways in which a request goes nowhere, each with the calls that mend it and the state that they lead to. */
enum Mishap {
    LOST_STOP(Operation.STOP, "stopped", RESET_TO_ACTIVE, STOP),
    LOST_START(Operation.START, "active", RESET_TO_ERROR, HARD_REBOOT),
    LOST_SOFT_REBOOT(Operation.REBOOT, "active", RESET_TO_ACTIVE, SOFT_REBOOT),
    LOST_HARD_REBOOT(Operation.REBOOT, "active", HARD_REBOOT),
    LOST_DELETE(Operation.DELETE, "gone", RESET_TO_ACTIVE, DELETE),
    LOST_DELETE_OF_STOPPED(Operation.DELETE, "gone", RESET_TO_ERROR, DELETE),
    LOST_BUILD(Operation.CREATE, "error", RESET_TO_ERROR, FREE_ALLOCATION),
    CRASHED_BUILD(Operation.CREATE, "error", RESET_TO_ERROR),
    /** The compute died after it had powered the guest off, and Nova still remembers it running. */
    INTERRUPTED_STOP(Operation.STOP, "stopped", RESET_TO_ERROR, STOP),
    BUILD_REQUEST(Operation.CREATE, "gone", DELETE);

    final Operation operation;
    private final String goal;
    private final Act first;
    private final Act second;

    Mishap(Operation operation, String goal, Act... calls) {
        this.operation = operation;
        this.goal = goal;
        first = calls[0];
        second = calls.length > 1 ? calls[1] : null;
    }

    List<Act> calls() {
        return second == null ? List.of(first) : List.of(first, second);
    }

    Reason reason() {
        return switch (this) {
            case CRASHED_BUILD -> Reason.OWNER_DOWN;
            case INTERRUPTED_STOP -> Reason.OWNER_RESTARTED;
            default -> Reason.NEVER_RECEIVED;
        };
    }

    ServiceId owner() {
        return this == BUILD_REQUEST ? ServiceId.conductor("bus") : ServiceId.compute(FakeNova.HOST);
    }

    Vm befall(FakeNova nova) {
        Vm vm = nova.boot();
        switch (this) {
            case LOST_STOP -> vm.asked("stop", "powering-off", OWNER);
            case LOST_START -> vm.off("stopped").asked("start", "powering-on", OWNER);
            case LOST_SOFT_REBOOT -> vm.asked("reboot", "rebooting", OWNER);
            case LOST_HARD_REBOOT -> vm.asked("reboot", "rebooting_hard", OWNER);
            case LOST_DELETE -> vm.asked("delete", "deleting", OWNER);
            case LOST_DELETE_OF_STOPPED -> vm.off("stopped").asked("delete", "deleting", OWNER);
            case LOST_BUILD -> vm.off("building").asked("create", "scheduling", OWNER).host = null;
            case CRASHED_BUILD -> {
                vm.asked("create", "spawning", OWNER).begun().state = "building";
                nova.computeUp = false;
            }
            case INTERRUPTED_STOP -> vm.asked("stop", "powering-off", OWNER).begun().guestRuns = false;
            case BUILD_REQUEST -> {
                vm.off("building").host = null;
                vm.task = "scheduling";
            }
        }
        return vm;
    }

    void assertMended(Vm vm) {
        assertThat(vm.harm).isEmpty();
        assertThat(vm.gone ? "gone" : vm.state).isEqualTo(goal);
        assertThat(vm.boots).isEqualTo(goal.equals("active") ? 1 : 0);
        assertThat(vm.allocated).isEqualTo(!vm.gone && this != LOST_BUILD);
        assertThat(vm.guestRuns).isEqualTo(goal.equals("active") || this == CRASHED_BUILD);
    }
}
