package org.tiercel.reconciler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.tiercel.core.cloud.Act.STOP;
import static org.tiercel.core.repair.RepairRecord.State.PROPOSED;
import static org.tiercel.core.repair.RepairRecord.State.RUNNING;
import static org.tiercel.core.repair.RepairRecord.State.VERIFIED;
import static org.tiercel.reconciler.Mishap.BUILD_REQUEST;
import static org.tiercel.reconciler.Mishap.LOST_STOP;

import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.reconciler.FakeNova.Fault;
import org.tiercel.reconciler.FakeNova.Vm;

/** What is announced from the journal, and what is pruned from it. */
class JournalTest {
    @AutoClose
    private final World world = new World();

    @Test
    void announcesEachStateOnceAndCountsTheEnd() throws Exception {
        world.mode(RepairMode.PROPOSE);
        Vm vm = world.suffer(LOST_STOP);
        world.round();
        world.announce();
        world.approve(vm);
        world.announce();
        world.round();
        world.announce();
        world.settle();
        world.announce();
        world.restart();
        world.announce();
        assertThat(world.announced).extracting(RepairRecord::state).containsExactly(PROPOSED, RUNNING, VERIFIED);
        assertThat(world.counted).containsExactly("finish-stop verified");
    }

    @Test
    void anAnnouncementOutlastsKafkaBeingDownARestartAndPruning() throws Exception {
        Vm vm = world.suffer(LOST_STOP);
        world.settle();
        world.outlet = records -> {
            throw new IOException("Kafka is down");
        };
        assertThatThrownBy(world::announce).hasMessage("Kafka is down");
        world.open.clear();
        world.pass(Duration.ofDays(8));
        world.restart();
        world.round();
        world.outlet = world.announced::addAll;
        world.announce();
        assertThat(world.announced).containsExactly(world.repair(vm));
    }

    @Test
    void aSecondFailureDuringTheAnnouncementOfTheFirstIsAnnouncedToo() throws Exception {
        world.nova.fail(STOP, Fault.REFUSED, 2);
        Vm vm = world.suffer(LOST_STOP);
        world.settle();
        Entry first = world.journal.entries().get(0);
        world.approve(vm);
        world.settle();
        world.journal.announced(first, world.lease);
        world.announce();
        assertThat(world.announced).containsExactly(world.repair(vm));
    }

    @Test
    void prunesOnlyWhatIsOverOldAndResolved() throws Exception {
        world.suffer(LOST_STOP);
        world.settle();
        world.open.clear();
        Vm stillOpen = world.suffer(LOST_STOP).begun();
        Vm proposed = world.suffer(BUILD_REQUEST);
        world.round();
        world.announce();
        world.pass(Duration.ofDays(6));
        world.round();
        assertThat(world.zookeeper.getChildren().forPath("/repairs")).hasSize(3);
        world.pass(Duration.ofDays(2));
        world.round();
        world.round();
        assertThat(world.zookeeper.getChildren().forPath("/repairs"))
                .containsExactlyInAnyOrder(
                        world.repair(stillOpen).id(), world.repair(proposed).id());
    }

    @Test
    void aStaleListingNeitherPrunesNorOverwritesAnApproval() throws Exception {
        world.nova.fail(STOP, Fault.REFUSED, 1);
        Vm vm = world.suffer(LOST_STOP);
        world.round();
        Entry listed = world.journal.entries().get(0);
        world.approve(vm);
        world.journal.remove(listed, world.lease);
        assertThat(world.journal.replace(listed, listed.started(world.now), world.lease))
                .isFalse();
        assertThat(world.repair(vm).state()).isEqualTo(PROPOSED);
    }
}
