package org.tiercel.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.tiercel.core.stack.StackPlan;
import org.tiercel.core.stack.StackView;

/** One store goes back in time, and the other does not. */
class RestoredStoresTest extends OnAFakeCloud {
    private static final String LARGER =
            SHOP.replace("resources:\n", "resources:\n  data: {type: OS::Cinder::Volume, properties: {size: 9}}\n");

    private void assertHeld() throws Exception {
        var before = census();
        restart();
        settle();
        assertThat(census()).isEqualTo(before);
        assertThat(stacks.stack("shop").orElseThrow().note()).isEqualTo(StackView.HELD);
        assertThat(stacks.stack("shop").orElseThrow().resources())
                .extracting(StackView.Resource::state)
                .doesNotContain(StackView.Resource.Stage.DELETING, StackView.Resource.Stage.FAILED);
        assertThat(open()).singleElement().matches(finding -> finding.summary().endsWith("is left alone"));
    }

    @Test
    void anOlderKafkaDeletesNothingThatCameSince() throws Exception {
        up("shop", source(SHOP));
        up("shop", source(LARGER));
        var whole = census();
        topic.remove(1);

        assertHeld();
        assertThat(stacks.plan("shop", source(SHOP)).changes())
                .filteredOn(change -> change.action() != StackPlan.Action.KEEP)
                .singleElement()
                .matches(change ->
                        change.resource().equals("data") && change.why().contains("retained") && !change.losesData());

        var recovered = up("shop", source(SHOP));
        assertThat(recovered.state()).isEqualTo(StackView.State.READY);
        assertThat(recovered.revision()).as("above the lost one").isEqualTo(3);
        assertThat(census()).isEqualTo(whole);
        assertThat(open()).isEmpty();
    }

    @Test
    void anOlderKafkaDoesNotTakeDownAStackThatCameBack() throws Exception {
        up("shop", source(SHOP));
        stacks.down("shop");
        settle();
        up("shop", source(SHOP));
        topic.remove(2);

        assertHeld();
    }

    @Test
    void anOlderKafkaDoesNotBringBackAStackThatWent() throws Exception {
        up("shop", source(SHOP));
        stacks.down("shop");
        settle();
        topic.remove(1);

        assertHeld();
    }

    @Test
    void anEmptyZooKeeperBuildsNothingTwice() throws Exception {
        up("shop", source(SHOP));
        root = UUID.randomUUID().toString();

        assertHeld();
    }

    @Test
    void aStackThatKafkaHasLostIsShownAndItsDownDeletesNothing() throws Exception {
        up("shop", source(SHOP));
        var whole = census();
        topic.clear();
        assertHeld();
        assertThat(stacks.plan("shop", source(SHOP)).notes()).anyMatch(note -> note.startsWith(StackView.HELD));

        stacks.down("shop");
        settle();

        assertThat(census()).isEqualTo(whole);
        assertThat(stacks.stacks()).isEmpty();
    }

    @Test
    void whatIsMadeASecondTimeIsNeverTakenForTheFirst() throws Exception {
        up("shop", source(SHOP));
        var first = Set.copyOf(cloud.things.keySet());
        root = UUID.randomUUID().toString();
        restart();

        up("shop", source(SHOP));
        stacks.down("shop");
        settle();

        assertThat(cloud.things.keySet()).isEqualTo(first);
        assertThat(marks(1)).doesNotContainAnyElementsOf(marks(0));
    }

    private Collection<String> marks(int record) {
        return vault.unseal(Revision.class, topic.get(record).sealed())
                .orElseThrow()
                .marks()
                .values();
    }

    @Test
    void aRestartBetweenARevisionAndItsFirstStepHoldsNothing() throws Exception {
        up("shop", source(SHOP));
        stacks.up("shop", source(LARGER), Set.of());

        restart();
        settle();

        assertThat(stacks.stack("shop").orElseThrow().state()).isEqualTo(StackView.State.READY);
        assertThat(open()).isEmpty();
    }
}
