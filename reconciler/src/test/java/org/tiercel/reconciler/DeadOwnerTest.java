package org.tiercel.reconciler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.core.repair.RepairRecord.State.PROPOSED;
import static org.tiercel.core.repair.RepairRecord.State.SKIPPED;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.tiercel.core.Finding;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Subject;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.reconciler.FakeNova.Vm;

/** Requests whose owner is known to be gone before Nova says so. */
class DeadOwnerTest {
    @AutoClose
    private final World world = new World();

    @ParameterizedTest
    @EnumSource(names = {"OWNER_EXITED", "OWNER_FENCED"})
    void failsABuildOnlyOnceNovaCallsItsComputeDown(Reason reason) throws Exception {
        Vm vm = world.suffer(Mishap.CRASHED_BUILD, reason);
        world.nova.computeUp = true;
        world.settle();
        assertThat(world.desk.repairs()).isEmpty();
        world.nova.computeUp = false;
        world.settle();
        world.expectMended(vm, Mishap.CRASHED_BUILD);
    }

    @Test
    void leavesABuildToAComputeThatHasComeBack() throws Exception {
        world.mode(RepairMode.PROPOSE);
        Vm vm = world.suffer(Mishap.CRASHED_BUILD, Reason.OWNER_EXITED);
        world.settle();
        world.nova.computeUp = true;
        world.approve(vm);
        world.settle();
        world.expect(vm, SKIPPED, "up again");
    }

    @Test
    void leavesAStopForTheRestart() throws Exception {
        Vm vm = world.suffer(Mishap.INTERRUPTED_STOP, Reason.OWNER_EXITED);
        world.settle();
        assertThat(world.desk.repairs()).isEmpty();
        world.nova.computeUp = false;
        world.settle();
        world.expect(vm, SKIPPED, "left for that compute's restart");
    }

    @ParameterizedTest
    @EnumSource(names = {"LOST_STOP", "LOST_START", "LOST_HARD_REBOOT", "LOST_DELETE"})
    void resetsNothingElseOnAFencedHost(Mishap mishap) throws Exception {
        Vm vm = world.suffer(mishap, Reason.OWNER_FENCED);
        world.settle();
        world.expect(vm, SKIPPED, "its host is fenced");
    }

    @Test
    void sendsNothingToAFailedHostButDoesNotWaitForASilentSpy() throws Exception {
        var host = new Subject(Subject.Type.HOST, FakeNova.HOST, FakeNova.HOST);
        world.find(host, Reason.SPY_SILENT, null, null, null);
        Finding failed = world.find(host, Reason.HOST_UNREACHABLE, null, null, null);
        Vm vm = world.suffer(Mishap.LOST_STOP);
        world.settle();
        world.expect(vm, PROPOSED, "host-unreachable");
        world.open.remove(failed);
        world.settle();
        world.expectMended(vm, Mishap.LOST_STOP);
    }
}
