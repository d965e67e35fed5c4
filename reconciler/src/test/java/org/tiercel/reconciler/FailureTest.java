package org.tiercel.reconciler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.tiercel.core.cloud.Act.DELETE;
import static org.tiercel.core.cloud.Act.HARD_REBOOT;
import static org.tiercel.core.cloud.Act.RESET_TO_ACTIVE;
import static org.tiercel.core.cloud.Act.RESET_TO_ERROR;
import static org.tiercel.core.cloud.Act.SOFT_REBOOT;
import static org.tiercel.core.cloud.Act.STOP;
import static org.tiercel.core.repair.RepairRecord.State.FAILED;
import static org.tiercel.core.repair.RepairRecord.State.RUNNING;
import static org.tiercel.reconciler.Mishap.BUILD_REQUEST;
import static org.tiercel.reconciler.Mishap.LOST_DELETE;
import static org.tiercel.reconciler.Mishap.LOST_HARD_REBOOT;
import static org.tiercel.reconciler.Mishap.LOST_START;
import static org.tiercel.reconciler.Mishap.LOST_STOP;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.zookeeper.KeeperException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.repair.Steering;
import org.tiercel.reconciler.FakeNova.Fault;
import org.tiercel.reconciler.FakeNova.Vm;

/** Calls that fail, and leaders that die or are deposed. */
class FailureTest {
    private static final Set<Act> HARMFUL_TWICE = Set.of(RESET_TO_ACTIVE, RESET_TO_ERROR, SOFT_REBOOT, HARD_REBOOT);

    @AutoClose
    private final World world = new World();

    private static final class Crash extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    static Stream<Arguments> everyCall() {
        return Stream.of(Mishap.values())
                .flatMap(mishap -> mishap.calls().stream().map(act -> Arguments.of(mishap, act)));
    }

    private static Vm begin(World world, Mishap mishap) throws Exception {
        Vm vm = world.suffer(mishap);
        if (mishap == BUILD_REQUEST) {
            world.round();
            world.approve(vm);
        }
        return vm;
    }

    private static Act[] upTo(Mishap mishap, Act last) {
        return mishap.calls().subList(0, mishap.calls().indexOf(last) + 1).toArray(Act[]::new);
    }

    @ParameterizedTest
    @MethodSource("everyCall")
    void aCallThatWasNotSentIsTriedAgain(Mishap mishap, Act act) throws Exception {
        world.nova.fail(act, Fault.NOT_SENT, 2);
        Vm vm = begin(world, mishap);
        world.settle();
        world.expectMended(vm, mishap);
    }

    @ParameterizedTest
    @MethodSource("everyCall")
    void aRefusalEndsTheRepairUntilItIsApproved(Mishap mishap, Act act) throws Exception {
        world.nova.fail(act, Fault.REFUSED, 1);
        Vm vm = begin(world, mishap);
        world.settle();
        world.expect(vm, FAILED, "409", upTo(mishap, act));
        vm.calls.remove(act);
        world.approve(vm);
        world.settle();
        world.expectMended(vm, mishap);
    }

    @ParameterizedTest
    @MethodSource("everyCall")
    void anUnansweredCallIsKnownByItsEffect(Mishap mishap, Act act) throws Exception {
        world.nova.fail(act, Fault.UNKNOWN_WITH_EFFECT, 1);
        Vm vm = begin(world, mishap);
        world.settle();
        world.expectMended(vm, mishap);
    }

    @ParameterizedTest
    @MethodSource("everyCall")
    void aLateEffectIsWaitedFor(Mishap mishap, Act act) throws Exception {
        world.nova.fail(act, Fault.UNKNOWN_WITH_LATE_EFFECT, 1);
        Vm vm = begin(world, mishap);
        world.round();
        world.round();
        world.pass(Runner.UNKNOWN_OUTCOME);
        world.round();
        world.nova.landLateCalls();
        world.settle();
        world.expectMended(vm, mishap);
    }

    @ParameterizedTest
    @MethodSource("everyCall")
    void onlyAHarmlessCallIsRepeatedUnasked(Mishap mishap, Act act) throws Exception {
        world.nova.fail(act, Fault.UNKNOWN_WITHOUT_EFFECT, 1);
        Vm vm = begin(world, mishap);
        world.settle();
        if (HARMFUL_TWICE.contains(act)) {
            world.expect(vm, FAILED, "not sent again unasked", upTo(mishap, act));
            world.approve(vm);
        }
        world.settle();
        vm.calls.remove(act);
        world.expectMended(vm, mishap);
    }

    @Test
    void anApprovalAfterALateEffectRepeatsNothing() throws Exception {
        world.nova.fail(RESET_TO_ERROR, Fault.UNKNOWN_WITH_LATE_EFFECT, 1);
        Vm vm = world.suffer(LOST_START);
        world.settle();
        world.nova.landLateCalls();
        world.open.clear();
        world.approve(vm);
        world.settle();
        world.expectMended(vm, LOST_START);
    }

    @Test
    void anApprovalFromAClockThatIsAheadAllowsOneCall() throws Exception {
        Steering elsewhere = new Desk(world.journal, () -> world.now.plusSeconds(30));
        world.mode(RepairMode.PROPOSE);
        world.nova.fail(HARD_REBOOT, Fault.UNKNOWN_WITHOUT_EFFECT, 100);
        Vm vm = world.suffer(LOST_HARD_REBOOT);
        world.round();
        elsewhere.approve(world.repair(vm).id(), null);
        world.settle();
        world.expect(vm, FAILED, "unknown outcome", HARD_REBOOT);
        elsewhere.approve(world.repair(vm).id(), null);
        world.settle();
        world.expect(vm, FAILED, "unknown outcome", HARD_REBOOT, HARD_REBOOT);
    }

    @Test
    void aUsersRequestIsNotTakenForTheReset() throws Exception {
        world.nova.fail(RESET_TO_ACTIVE, Fault.UNKNOWN_WITH_EFFECT, 1);
        Vm vm = world.suffer(LOST_STOP);
        world.round();
        vm.asked("reboot", "rebooting", FakeNova.OWNER).finish();
        world.settle();
        world.expect(vm, FAILED, "someone else", RESET_TO_ACTIVE);
        assertThat(world.repair(vm).calls().get(0).requestId()).isNull();
    }

    @ParameterizedTest
    @EnumSource(names = {"NOT_SENT", "UNKNOWN_WITHOUT_EFFECT"})
    void givesUpOnACallThatNeverGetsThrough(Fault fault) throws Exception {
        world.nova.fail(STOP, fault, 100);
        Vm vm = world.suffer(LOST_STOP);
        world.settle();
        assertThat(world.repair(vm).state()).isEqualTo(RUNNING);
        world.pass(Runner.UNREACHABLE);
        world.settle();
        assertThat(world.repair(vm).state()).isEqualTo(FAILED);
    }

    @Test
    void neitherProposesNorVerifiesWithoutReadingTheCloud() throws Exception {
        Vm vm = world.suffer(LOST_STOP);
        world.nova.readable = false;
        world.settle();
        assertThat(world.desk.repairs()).isEmpty();
        world.nova.readable = true;
        world.round();
        world.nova.readable = false;
        world.settle();
        world.pass(Runner.UNREACHABLE);
        world.round();
        world.expect(vm, FAILED, "cannot be reached", RESET_TO_ACTIVE, STOP);
    }

    /** The points lie before every write to the journal, and on both sides of every call. */
    @ParameterizedTest
    @EnumSource
    void aCrashAtAnyPointRepeatsNoHarm(Mishap mishap) throws Exception {
        var failedAt = new HashSet<Act>();
        for (int point = 0; ; point++) {
            try (var run = new World()) {
                Vm vm = begin(run, mishap);
                if (!crashes(run, point)) {
                    run.expectMended(vm, mishap);
                    break;
                }
                run.restart();
                run.settle();
                run.announce();
                RepairRecord repair = run.repair(vm);
                assertThat(run.announced).containsExactly(repair);
                if (repair.state() == FAILED) {
                    // Only where the journal has a call that never left: nobody can know that it did not.
                    Act unsent = mishap.calls().get(vm.calls.size());
                    assertThat(repair.calls().get(vm.calls.size()).stage()).isEqualTo(RepairRecord.Call.Stage.SENDING);
                    failedAt.add(unsent);
                    run.approve(vm);
                    run.settle();
                }
                run.expectMended(vm, mishap);
            }
        }
        assertThat(failedAt)
                .containsExactlyInAnyOrderElementsOf(
                        mishap.calls().stream().filter(HARMFUL_TWICE::contains).toList());
    }

    private static boolean crashes(World world, int point) throws Exception {
        var passed = new AtomicInteger();
        Runnable fuse = () -> {
            if (passed.getAndIncrement() == point) {
                throw new Crash();
            }
        };
        world.atLease = fuse;
        world.nova.beforeCall = fuse;
        world.nova.afterCall = act -> fuse.run();
        try {
            world.round();
            world.nova.work();
            world.round();
            return false;
        } catch (Crash e) {
            return true;
        }
    }

    @Test
    void aLeaderThatReturnsHoursAfterTheResetAsksFirst() throws Exception {
        world.nova.fail(DELETE, Fault.NOT_SENT, 1);
        Vm vm = world.suffer(LOST_DELETE);
        world.round();
        world.pass(Duration.ofHours(3));
        world.restart();
        world.settle();
        world.expect(vm, FAILED, "older than", RESET_TO_ACTIVE);
    }

    @Test
    void aDeposedLeaderCanNeitherProposeNorBrake() throws Exception {
        Leader deposed = world.leader;
        world.restart();
        Vm vm = world.suffer(LOST_STOP);
        assertThatThrownBy(deposed::round).isInstanceOf(KeeperException.NoNodeException.class);
        world.massFailure();
        assertThatThrownBy(deposed::round).isInstanceOf(KeeperException.NoNodeException.class);
        assertThat(vm.calls).isEmpty();
        assertThat(world.zookeeper.getChildren().forPath("/repairs")).isEmpty();
        assertThat(world.desk.control().brakedBy()).isNull();
    }

    @Test
    void aLeaderDeposedAfterTheResetLeavesTheRestToItsSuccessor() throws Exception {
        Leader deposed = world.leader;
        Vm vm = world.suffer(LOST_START);
        world.nova.fail(HARD_REBOOT, Fault.NOT_SENT, 1);
        deposed.round();
        world.restart();
        assertThatThrownBy(deposed::round).isInstanceOf(KeeperException.NoNodeException.class);
        world.expect(vm, RUNNING, "under way", RESET_TO_ERROR);
        world.settle();
        world.expectMended(vm, LOST_START);
    }

    @Test
    void aLeaderThatLosesItsLeaseAfterJournallingDoesNotCall() throws Exception {
        Vm vm = world.suffer(LOST_STOP);
        Supplier<Optional<String>> untilJournalled = () -> Optional.of(world.lease)
                .filter(held -> world.journal.entries().stream().noneMatch(Entry::hasActed));
        new Leader(
                        world.journal,
                        new Gatekeeper(
                                world.journal, untilJournalled, List::of, world, world.policy(), () -> world.now),
                        world.nova,
                        world,
                        world.policy(),
                        () -> world.now)
                .round();
        world.expect(vm, RUNNING, "under way");
        assertThat(world.repair(vm).calls().get(0).stage()).isEqualTo(RepairRecord.Call.Stage.SENDING);
    }
}
