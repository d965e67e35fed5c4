package org.tiercel.reconciler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Event;
import org.tiercel.core.Silence;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.repair.Steering.Refusal;
import org.tiercel.reconciler.FakeNova.Vm;

/** Silences and epochs, on a real ZooKeeper. */
class SilencesTest {
    private static final Duration HOUR = Duration.ofHours(1);

    @AutoClose
    private final World world = new World();

    private List<Event.Silenced> lists() {
        return world.events.stream().map(Event.Silenced.class::cast).toList();
    }

    @Test
    void publishesEveryChangeAndForgetsWhatHasExpired() throws Exception {
        Silence longer = world.silences.silence("c1", null, HOUR, "disk");
        Silence shorter = world.silences.silence("c2", "libvirt", Duration.ofMinutes(1), "");
        world.restart();
        assertThat(world.silences.silences()).containsExactly(shorter, longer);
        world.pass(Duration.ofMinutes(1));
        assertThat(world.silences.end(longer.id()).endsAt()).isEqualTo(world.now);
        assertThat(lists())
                .extracting(Event.Silenced::silences)
                .containsExactly(List.of(longer), List.of(shorter, longer), List.of());
        assertThat(lists()).extracting(Event.Silenced::version).isSorted().doesNotHaveDuplicates();
        assertThatThrownBy(() -> world.silences.end(shorter.id())).hasMessageContaining("there is no silence");
    }

    @Test
    void theLeaderRepeatsTheListOnTakingOverAndEveryMinute() throws Exception {
        world.silences.repeat(Optional.empty());
        assertThat(lists()).isEmpty();
        world.silences.repeat(Optional.of(world.lease));
        world.silences.repeat(Optional.of(world.lease));
        assertThat(lists()).hasSize(1);
        world.pass(Duration.ofMinutes(1));
        world.silences.repeat(Optional.of(world.lease));
        assertThat(lists()).hasSize(2);
    }

    @Test
    void refusesWhatIsOutOfBounds() {
        assertThatThrownBy(() -> world.silences.silence("c1", null, Silences.LONGEST.plus(HOUR), ""))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("at most");
        assertThatThrownBy(() -> world.silences.silence("c\n1", null, HOUR, "")).hasMessageContaining("printable");
        assertThat(world.events).isEmpty();
    }

    @Test
    void saysSoWhereTheDetectorsCouldNotBeTold() throws Exception {
        var silences = new Silences(
                world.zookeeper,
                () -> true,
                events -> {
                    throw new IOException("Kafka is away");
                },
                () -> world.now);
        assertThatThrownBy(() -> silences.silence("c1", null, HOUR, "")).hasMessageContaining("have not been told");
        assertThat(silences.silences()).hasSize(1);
    }

    @Test
    void holdsTheRepairOfARequestEvenBetweenItsCalls() throws Exception {
        Vm vm = world.suffer(Mishap.LOST_STOP);
        world.nova.afterCall = act -> assertThatNoException()
                .isThrownBy(() -> world.silences.silence(FakeNova.HOST, null, Duration.ofMinutes(2), ""));
        world.settle();
        world.expect(vm, RepairRecord.State.RUNNING, "silence", Act.RESET_TO_ACTIVE);
        Vm other = world.suffer(Mishap.LOST_START);
        world.nova.afterCall = act -> {};
        world.settle();
        world.expect(other, RepairRecord.State.PROPOSED, "silence");
        world.settle();
        world.expectMended(vm, Mishap.LOST_STOP);
    }

    @Test
    void anEpochGrowsWhenTheClockStandsAndWhenZooKeeperForgets() throws Exception {
        var lease = new AtomicReference<>(Optional.of(world.lease));
        var epoch = new Epoch(world.zookeeper, lease::get, () -> world.now);
        var numbers = new ArrayList<Long>();
        for (int term = 0; term < 3; term++) {
            assertThat(epoch.number()).isZero();
            epoch.round();
            numbers.add(epoch.number());
            if (term == 1) {
                world.zookeeper.delete().forPath("/epoch");
                world.pass(Duration.ofSeconds(1));
            }
            world.restart();
            lease.set(Optional.of(world.lease));
        }
        assertThat(numbers).isSorted().doesNotHaveDuplicates().doesNotContain(0L);
    }
}
