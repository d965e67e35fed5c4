package org.tiercel.reconciler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.tiercel.core.cloud.Act.STOP;
import static org.tiercel.core.repair.RepairRecord.State.PROPOSED;
import static org.tiercel.core.repair.RepairRecord.State.VERIFIED;
import static org.tiercel.reconciler.Mishap.LOST_START;
import static org.tiercel.reconciler.Mishap.LOST_STOP;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Meters;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.reconciler.FakeNova.Vm;

/** Whole reconcilers, with their own threads, sessions and lease. */
class ReconcilerTest {
    @AutoClose
    private final World world = new World();

    private Reconciler start(String node) {
        var address = new Reconciler.Address(World.SERVER.getConnectString(), world.root, node);
        return new Reconciler(
                address, world.nova, null, null, world, world.policy(), world.outlet, events -> {}, Meters.NONE);
    }

    @Test
    void twoReconcilersDoOneRepairOnceAndTheStandbyTakesOver() throws Exception {
        world.now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        world.mode(RepairKind.FINISH_STOP, RepairMode.PROPOSE);
        Reconciler first = start("first");
        await().until(first::isLeader);
        try (Reconciler second = start("second")) {
            Vm start;
            Vm stop;
            try (first) {
                await().until(second::isConnected);
                start = world.suffer(LOST_START);
                awaitAnnouncement(start, VERIFIED);

                stop = world.suffer(LOST_STOP);
                second.steering().approve(awaitAnnouncement(stop, PROPOSED).id());
                await().until(() -> stop.calls.contains(STOP));
                assertThat(second.isLeader()).isFalse();
            }
            awaitAnnouncement(stop, VERIFIED);
            assertThat(second.isLeader()).isTrue();
            assertThat(start.calls).isEqualTo(LOST_START.calls());
            assertThat(stop.calls).isEqualTo(LOST_STOP.calls());
            assertThat(world.announced)
                    .filteredOn(repair -> repair.state() == VERIFIED)
                    .hasSize(2);
        }
    }

    @Test
    void waitsForAZooKeeperThatComesLateAndOutlivesItsSession() throws Exception {
        world.now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        var patiently = await().atMost(Duration.ofMinutes(1));
        try (var server = World.server(false);
                var reconciler = new Reconciler(
                        new Reconciler.Address(server.getConnectString(), world.root, "only"),
                        world.nova,
                        null,
                        null,
                        world,
                        world.policy(),
                        world.outlet,
                        events -> {},
                        Meters.NONE)) {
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
