package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.core.Operation.CREATE;
import static org.tiercel.core.Operation.STOP;

import org.junit.jupiter.api.Test;
import org.tiercel.core.Finding;
import org.tiercel.core.Operation;
import org.tiercel.core.RequestTrace;

class SlowRequestTest {
    private final Story story = new Story();

    @Test
    void aLiveOwnerIsOnlySlowHoweverLongItTakes() {
        assertThat(story.underWay("web", STOP).pass(179).told()).isEmpty();
        assertThat(story.pass(6).pass(7200).told()).containsExactly("opened overdue web");
        assertThat(story.openFindings().get(0).severity()).isEqualTo(Finding.Severity.WARNING);
        assertThat(story.finished("web", STOP).pass(1).open()).isEmpty();
    }

    @Test
    void progressRestartsTheWaitAndARedeliveryDoesNot() {
        String id = Story.requestId("web", CREATE);
        story.underWay("web", CREATE)
                .pass(500)
                .event(story.updateOf("web", id, "building", "spawning", "networking"))
                .pass(500);
        assertThat(story.told()).isEmpty();

        story.event(story.updateOf("web", id, "building", "spawning", "networking"))
                .event(story.receiptOf("web", CREATE))
                .pass(105);
        assertThat(story.openFindings()).extracting(Finding::step).containsExactly("spawning");
    }

    @Test
    void aRequestWhoseEndWasMissedIsNotSlow() {
        story.underWay("web", STOP)
                .shows("web", "stopped", null, "compute-1", null)
                .pass(600);
        assertThat(story.told()).isEmpty();
        assertThat(story.traces.values()).extracting(RequestTrace::state).containsExactly(RequestTrace.State.ENDED);
    }

    @Test
    void aHandlerThatEndedWithoutClearingItsTaskIsFoundByTheNextListing() {
        story.underWay("web", STOP)
                .event(story.finishOf("web", STOP))
                .pass(1)
                .list("web")
                .pass(300);
        assertThat(story.told())
                .as("a read just after the end may be out of date")
                .isEmpty();
        assertThat(story.list("web").pass(5).open()).containsExactly("overdue web");
        assertThat(story.shows("web", "active", null, "compute-1", null)
                        .pass(60)
                        .open())
                .isEmpty();
    }

    @Test
    void aTaskThatTheApiSetAndNeverCastIsSlow() {
        story.shows("web", "active", "powering-off", "compute-1", null);
        story.event(story.updateOf("web", "req-1", "active", "powering-off", null))
                .pass(65);
        assertThat(story.open()).containsExactly("overdue web");
    }

    @Test
    void aBuildThatNeverLeftTheApiIsSlowAfterAMinute() {
        story.pass(5).shows("web", "building", "scheduling", null, null).list("web");
        assertThat(story.pass(55).open()).isEmpty();
        assertThat(story.pass(10).open()).containsExactly("overdue web");
    }

    @Test
    void oneFromAGapMayBeWithTheScheduler() {
        story.busFails()
                .pass(5)
                .shows("web", "building", "scheduling", null, null)
                .pass(1);
        story.busReturns().list("web");
        assertThat(story.pass(110).open()).isEmpty();
        assertThat(story.pass(15).open()).containsExactly("overdue web");
    }

    @Test
    void anUnshelveIsNotTakenForTheBuildWhoseStateItShares() {
        story.event(story.updateOf("web", "req-unshelve", "shelved_offloaded", "spawning", "unshelving"))
                .pass(1);

        assertThat(story.traces.values()).extracting(RequestTrace::operation).containsExactly(Operation.UNSHELVE);
    }
}
