package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.core.Operation.CREATE;
import static org.tiercel.core.Operation.STOP;
import static org.tiercel.rules.Story.COMPUTE;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Event.Probe.Outcome;
import org.tiercel.core.Subject;

class StuckRequestTest {
    private static final String DOWN = "service-down nova-compute:compute-1";

    private final Story story = new Story();

    @Test
    void aRequestIsStuckOnceItsComputeHasNoConsumerAndNovaCallsItDown() {
        story.underWay("web", CREATE).probes(COMPUTE, Outcome.NO_CONSUMER).pass(55);
        assertThat(story.open()).containsExactly("service-silent nova-compute:compute-1");

        assertThat(story.nova(COMPUTE, false).pass(2).open()).containsExactly(DOWN, "owner-down web");
        assertThat(story.openFindings().get(0).affected())
                .extracting(Subject::id)
                .containsExactly("web");
    }

    @Test
    void notWhileItsQueueHasAConsumer() {
        story.underWay("web", CREATE)
                .probes(COMPUTE, Outcome.UNANSWERED)
                .pass(60)
                .nova(COMPUTE, false)
                .pass(3600);
        assertThat(story.open()).as("and the slowness is the layer's effect").containsExactly(DOWN);
    }

    @Test
    void notWhileTheComputeIsHeardOnTheBus() {
        story.underWay("web", CREATE).probes(COMPUTE, Outcome.NO_CONSUMER).nova(COMPUTE, false);
        IntStream.range(0, 12).forEach(i -> story.heartbeat("first").pass(10));
        assertThat(story.told()).noneMatch(line -> line.contains("web"));
    }

    @Test
    void notWhileItsCastWaitsInTheQueue() {
        story.probes(COMPUTE, Outcome.NO_CONSUMER, 0, 1)
                .cast("web", STOP)
                .pass(55)
                .nova(COMPUTE, false)
                .pass(600);
        assertThat(story.open()).containsExactly(DOWN);

        story.probes(COMPUTE, Outcome.ANSWERED)
                .begun("web", STOP)
                .pass(1)
                .finished("web", STOP)
                .pass(5)
                .nova(COMPUTE, true)
                .pass(1);
        assertThat(story.open()).isEmpty();
        assertThat(story.told()).noneMatch(line -> line.contains("web"));
    }

    @Test
    void aCastThatTheDeadComputeTookAndNeverBeganIsStuck() {
        story.probes(COMPUTE, Outcome.NO_CONSUMER)
                .cast("web", CREATE)
                .pass(55)
                .nova(COMPUTE, false)
                .pass(2);
        assertThat(story.open()).contains("owner-down web");
    }

    @Test
    void notWhileServicesReconnectAfterTheBrokerWasDown() {
        story.underWay("web", CREATE).busFails().pass(120).nova(COMPUTE, false);
        story.probes(COMPUTE, Outcome.NO_CONSUMER)
                .busReturns()
                .pass(35)
                .probes(COMPUTE, Outcome.ANSWERED)
                .pass(10)
                .nova(COMPUTE, true)
                .pass(60);
        assertThat(story.told()).containsExactly("opened cannot-see bus", "resolved cannot-see bus");
    }

    @Test
    void isResolvedWhenTheSameComputeComesBack() {
        story.underWay("web", CREATE)
                .probes(COMPUTE, Outcome.NO_CONSUMER)
                .pass(55)
                .nova(COMPUTE, false)
                .pass(2);
        assertThat(story.probes(COMPUTE, Outcome.ANSWERED)
                        .heartbeat("first")
                        .pass(2)
                        .open())
                .containsExactly(DOWN);
        assertThat(story.nova(COMPUTE, true).pass(1).open()).isEmpty();
    }

    @Test
    void aRequestThatARestartedComputeDidNotTakeUpIsStuck() {
        story.underWay("web", STOP).pass(5).heartbeat("second").pass(14);
        assertThat(story.told()).isEmpty();
        assertThat(story.pass(4).open()).containsExactly("owner-restarted web");
    }

    @Test
    void notWhileTheNewProcessIsStillStarting() {
        story.underWay("web", STOP)
                .probes(COMPUTE, Outcome.NO_CONSUMER)
                .pass(5)
                .heartbeat("second")
                .pass(22);
        assertThat(story.told()).isEmpty();
    }

    @Test
    void notWhenTheOldProcessIsHeardAgain() {
        story.underWay("web", STOP)
                .pass(5)
                .heartbeat("second")
                .pass(8)
                .heartbeat("first")
                .pass(60);
        assertThat(story.told()).isEmpty();
    }

    @Test
    void notWhenTheRestartFinishedIt() {
        story.underWay("web", STOP)
                .pass(5)
                .heartbeat("second")
                .shows("web", "stopped", null, "compute-1", null)
                .pass(600);
        assertThat(story.told()).isEmpty();
    }
}
