package org.tiercel.stacks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;
import org.apache.curator.framework.CuratorFramework;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Worker;
import org.tiercel.core.repair.Steering.Refusal;
import org.tiercel.core.stack.StackPlan;

/** Stacks with more than one member. */
class TakeoverTest extends OnAFakeCloud {
    private final CuratorFramework shared =
            zookeeper.usingNamespace(UUID.randomUUID().toString());

    private Shelf<Instant> shelfOf(long leader) throws Exception {
        var fence = new Fence(shared);
        fence.claim(leader);
        var shelf = new Shelf<>(shared, "/stacks/things", Instant.class, vault, fence);
        shelf.load();
        return shelf;
    }

    @Test
    void aDeposedLeaderCanNeitherWriteNorTakeTheStacksBack() throws Exception {
        var old = shelfOf(1);
        old.put("kept", now);
        var successor = shelfOf(2);
        successor.put("kept", now.plusSeconds(1));

        assertThatThrownBy(() -> old.put("kept", null)).isInstanceOf(IOException.class);
        assertThatThrownBy(() -> shelfOf(1)).hasMessageContaining("a later leader");

        successor.put("new", now);
        assertThat(shelfOf(3).under(""))
                .containsEntry("kept", now.plusSeconds(1))
                .containsKey("new");
    }

    @Test
    void aRevisionThatKafkaNeverTookIsNotWrittenInALaterTerm() throws Exception {
        up("shop", source(SHOP));
        kafkaLosesAnswers = true;
        assertThatThrownBy(() -> stacks.down("shop")).isInstanceOf(Refusal.class);
        topic.remove(1);
        kafkaLosesAnswers = false;

        epoch += 2;
        stacks.round();
        stacks.plan("other", source(SHOP));

        assertThat(topic).hasSize(1);
    }

    @Test
    void aStandbyAnswersAsTheLeaderDoes() throws Exception {
        var leader = new Relay(stacks, () -> true, shared, vault);
        var standby = new Relay(null, () -> false, shared, vault);
        try (var unused = Worker.start("leader", Duration.ZERO, () -> leader.serve(Runnable::run))) {
            StackPlan plan = standby.plan("shop", source(SHOP));
            assertThat(plan.changes())
                    .isEqualTo(stacks.plan("shop", source(SHOP)).changes());

            standby.up("shop", source(SHOP), Set.of());
            settle();

            assertThat(topic).hasSize(1);
            assertThat(standby.stacks()).hasSize(1).isEqualTo(stacks.stacks());
            assertThat(standby.stack("other")).isEmpty();
            assertThatThrownBy(() -> standby.down("other"))
                    .isInstanceOfSatisfying(
                            Refusal.class, e -> assertThat(e.why()).isEqualTo(Refusal.Why.NOT_FOUND))
                    .hasMessage("there is no stack other");
        }
    }

    @Test
    void aCallThatNoLeaderTookIsNeverCarriedOut() throws Exception {
        var standby = new Relay(null, () -> false, shared, vault);

        assertThatThrownBy(() -> standby.up("shop", source(SHOP), Set.of()))
                .hasMessageContaining("nothing was changed");

        new Relay(stacks, () -> true, shared, vault).serve(Runnable::run);
        assertThat(topic).isEmpty();
    }
}
