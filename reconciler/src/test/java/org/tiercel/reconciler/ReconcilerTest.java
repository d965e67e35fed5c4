package org.tiercel.reconciler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;
import static org.tiercel.core.cloud.Act.STOP;
import static org.tiercel.core.repair.RepairRecord.State.PROPOSED;
import static org.tiercel.core.repair.RepairRecord.State.VERIFIED;
import static org.tiercel.reconciler.Mishap.LOST_START;
import static org.tiercel.reconciler.Mishap.LOST_STOP;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tiercel.core.Finding;
import org.tiercel.core.Meters;
import org.tiercel.core.Subject;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.repair.FenceDevice;
import org.tiercel.core.repair.Recovery;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.reconciler.FakeNova.Vm;

/** Whole reconcilers, with their own threads, sessions and lease. */
class ReconcilerTest {
    @AutoClose
    private final World world = new World();

    private final Site idle = new Site();

    private Reconciler reconciler(String connect) {
        return new Reconciler(
                new Ensemble(connect, world.root),
                world.nova,
                idle.host,
                idle.stock,
                idle,
                world,
                world.policy(),
                world.outlet,
                events -> {},
                Meters.NONE);
    }

    private Reconciler start(String node) {
        var reconciler = reconciler(World.SERVER.getConnectString());
        reconciler.stand(node);
        return reconciler;
    }

    @Test
    void twoReconcilersDoOneRepairOnceAndTheStandbyTakesOver() throws Exception {
        world.now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        world.mode(RepairKind.FINISH_STOP, RepairMode.PROPOSE);
        Reconciler first = start("first");
        long firstEpoch = await().until(first::epoch, epoch -> epoch > 0);
        try (Reconciler second = start("second")) {
            Vm start;
            Vm stop;
            try (first) {
                await().until(second::isConnected);
                start = world.suffer(LOST_START);
                awaitAnnouncement(start, VERIFIED);

                stop = world.suffer(LOST_STOP);
                second.steering().approve(awaitAnnouncement(stop, PROPOSED).id(), null);
                await().until(() -> stop.calls.contains(STOP));
                assertThat(second.isLeader()).isFalse();
                assertThat(second.epoch()).isZero();
            }
            awaitAnnouncement(stop, VERIFIED);
            assertThat(second.isLeader()).isTrue();
            await().until(() -> second.epoch() > firstEpoch);
            assertThat(start.calls).isEqualTo(LOST_START.calls());
            assertThat(stop.calls).isEqualTo(LOST_STOP.calls());
            assertThat(world.announced)
                    .filteredOn(repair -> repair.state() == VERIFIED)
                    .hasSize(2);
        }
    }

    @Test
    void isHeldBackByAPauseByTheBrakeAndWhileZooKeeperCannotSay() throws Exception {
        try (var server = World.server(true);
                var reconciler = reconciler(server.getConnectString())) {
            reconciler.stand("only");
            await().until(reconciler::isLeader);
            assertThat(reconciler.isHeldBack()).isFalse();

            reconciler.steering().pause();
            assertThat(reconciler.isHeldBack()).isTrue();
            reconciler.steering().resume();
            assertThat(reconciler.isHeldBack()).isFalse();

            world.massFailure();
            await().until(reconciler::isHeldBack);
            assertThat(reconciler.steering().control().paused()).isFalse();
            reconciler.steering().resume();
            assertThat(reconciler.isHeldBack()).isFalse();

            server.stop();
            await().atMost(Duration.ofMinutes(1)).until(reconciler::isHeldBack);
        }
    }

    @Test
    void aRestoredRepairThatWasHalfWayMakesNoFurtherCall() throws Exception {
        world.nova.fail(STOP, FakeNova.Fault.NOT_SENT, 1);
        Vm vm = world.suffer(LOST_STOP);
        world.round();
        var made = List.copyOf(vm.calls);
        assertThat(made).isNotEmpty().doesNotContain(STOP);

        Reconciler.pause(new Ensemble(World.SERVER.getConnectString(), world.root));
        world.restart();
        world.settle();

        world.expect(vm, RepairRecord.State.FAILED, "restored from a backup", made.toArray(Act[]::new));
    }

    @Test
    void waitsForAZooKeeperThatComesLateAndOutlivesItsSession() throws Exception {
        world.now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        var patiently = await().atMost(Duration.ofMinutes(1));
        try (var server = World.server(false);
                var reconciler = reconciler(server.getConnectString())) {
            reconciler.stand("only");
            Vm first = world.suffer(LOST_STOP);
            await().during(Duration.ofSeconds(4)).until(() -> !reconciler.isConnected() && first.calls.isEmpty());
            server.start();
            awaitAnnouncement(first, VERIFIED);

            server.stop();
            patiently.until(() -> !reconciler.isLeader());
            Vm second = world.suffer(LOST_START);
            await().during(Duration.ofSeconds(7)).until(second.calls::isEmpty);
            server.restart();

            awaitAnnouncement(second, VERIFIED);
            assertThat(first.calls).isEqualTo(LOST_STOP.calls());
            assertThat(second.calls).isEqualTo(LOST_START.calls());
        }
    }

    @Test
    void fencesOneHostWhileAnothersAgentHangs(@TempDir Path folder) throws Exception {
        Path agent = Files.writeString(folder.resolve("fence_test"), """
                #!/bin/sh
                case $(cat) in
                *plug=hangs*) touch "$0.hangs"; sleep 600 ;;
                *action=status*) echo "Status: OFF"; exit 2 ;;
                esac
                """);
        assertThat(agent.toFile().setExecutable(true)).isTrue();
        var fences = Stream.of("hangs", Site.HOST)
                .collect(Collectors.toMap(
                        host -> host,
                        host -> new FenceDevice(agent.toString(), Map.of("plug", host), Duration.ofMinutes(5))));
        var usual = world.policy();
        var recovery = new Recovery(Duration.ZERO, 1, Duration.ZERO, Duration.ZERO, List.of(), 1, fences);
        var policy = new Policy(usual.modes(), 10, usual.maxIntentAge(), usual.verifyWithin(), recovery);
        var address = new Ensemble(World.SERVER.getConnectString(), world.root);
        idle.heard = false;
        try (var reconciler = new Reconciler(
                address,
                idle.host,
                idle.host,
                idle.stock,
                idle,
                world,
                policy,
                world.outlet,
                world.events::addAll,
                Meters.NONE)) {
            reconciler.stand("only");
            world.find(
                    new Subject(Subject.Type.HOST, "hangs", "hangs"),
                    Finding.Reason.HOST_UNREACHABLE,
                    null,
                    null,
                    null);
            await().until(() -> !world.announced.isEmpty());
            reconciler.steering().approve(world.announced.get(0).id(), null);
            await().until(() -> Files.exists(folder.resolve("fence_test.hangs")));

            world.find(
                    new Subject(Subject.Type.HOST, Site.HOST, Site.HOST),
                    Finding.Reason.HOST_UNREACHABLE,
                    null,
                    null,
                    null);
            await().until(() -> world.announced.stream().anyMatch(repair -> repair.state() == VERIFIED));
            assertThat(reconciler.steering().repairs())
                    .extracting(repair -> repair.subject().id(), RepairRecord::state)
                    .containsExactly(tuple(Site.HOST, VERIFIED), tuple("hangs", RepairRecord.State.RUNNING));
        }
    }

    private RepairRecord awaitAnnouncement(Vm vm, RepairRecord.State state) {
        Callable<Optional<RepairRecord>> announcement = () -> {
            world.nova.work();
            return world.announced.stream()
                    .filter(repair -> repair.subject().id().equals(vm.id) && repair.state() == state)
                    .findFirst();
        };
        return await().atMost(Duration.ofSeconds(30))
                .until(announcement, Optional::isPresent)
                .orElseThrow();
    }
}
