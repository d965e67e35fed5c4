package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.rules.Story.COMPUTE;
import static org.tiercel.rules.Story.CONDUCTOR;

import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.tiercel.core.Event;
import org.tiercel.core.Event.Probe.Outcome;
import org.tiercel.core.Layer;
import org.tiercel.core.ServiceId;
import org.tiercel.core.cloud.ComputeService;

class FailedLayerTest {
    private static final String DEAF = "service-deaf nova-compute:compute-1";

    private final Story story = new Story();

    @Test
    void aQueueFoundUnboundTwiceMakesItsServiceDeaf() {
        assertThat(story.probes(COMPUTE, Outcome.UNBOUND).pass(1).told()).isEmpty();
        assertThat(story.pass(1).open()).containsExactly(DEAF);
        assertThat(story.layers.get(COMPUTE.id()).state()).isEqualTo(Layer.State.SUSPECT);

        assertThat(story.probes(COMPUTE, Outcome.ANSWERED).pass(1).open()).isEmpty();
        assertThat(story.layers.get(COMPUTE.id()).state()).isEqualTo(Layer.State.UP);
    }

    @Test
    void aComputeThatReportsAndDoesNotListenIsDeaf() {
        story.probes(COMPUTE, Outcome.NO_CONSUMER);
        IntStream.range(0, 4).forEach(i -> story.heartbeat("first").pass(10));
        assertThat(story.open()).containsExactly(DEAF);
    }

    @ParameterizedTest
    @EnumSource(names = {"UNANSWERED", "NO_CONSUMER"})
    void aPauseOrARestartRaisesNothing(Outcome outcome) {
        story.probes(COMPUTE, outcome)
                .pass(25)
                .probes(COMPUTE, Outcome.ANSWERED)
                .pass(60);
        assertThat(story.told()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"ANSWERED, UNANSWERED", "NOT_PINGED, NO_CONSUMER"})
    void aFailedConductorIsTheOneFindingThoughNovaCallsItsComputesDown(Outcome compute, Outcome conductor) {
        story.probes(COMPUTE, compute)
                .probes(CONDUCTOR, conductor)
                .pass(60)
                .nova(COMPUTE, false)
                .pass(60);
        assertThat(story.open()).containsExactly("service-silent nova-conductor:bus");
    }

    @Test
    void aFailureFromBeforeItsLastTurnIsAskedAboutAndNotBelieved() {
        story.event(new Event.Registration(story.next(), new ComputeService("compute-1", false, true, false)));
        story.probes(COMPUTE, Outcome.NO_CONSUMER).pass(60).removed(COMPUTE).pass(60);
        assertThat(story.pinged).isEmpty();

        assertThat(story.nova(COMPUTE, true).heartbeat("next").pass(5).told()).isEmpty();
        assertThat(story.pinged).containsExactly(COMPUTE);
        assertThat(story.probes(COMPUTE, Outcome.NO_CONSUMER).pass(1).open()).containsExactly(DEAF);
    }

    @Test
    void aConductorThatHasNotHadATurnLatelyVouchesForNothing() {
        story.pass(30).removed(CONDUCTOR).pass(60).nova(COMPUTE, false).pass(60);
        assertThat(story.told()).isEmpty();
    }

    @Test
    void aComputeThatAnswersAndCannotReportIsDown() {
        assertThat(story.pass(30).nova(COMPUTE, false).pass(25).told())
                .as("as after one lost report")
                .isEmpty();
        assertThat(story.pass(10).open()).containsExactly("service-down nova-compute:compute-1");
        story.probes(CONDUCTOR, Outcome.UNANSWERED)
                .pass(1)
                .probes(CONDUCTOR, Outcome.ANSWERED)
                .pass(1);
        assertThat(story.told())
                .as("one missed ping excuses nothing that is known")
                .hasSize(1);
        assertThat(story.nova(COMPUTE, true).pass(1).open()).isEmpty();
    }

    @Test
    void aComputeOnNoKnownBusGoesByNovasWord() {
        var far = ServiceId.compute("far");
        assertThat(story.nova(far, false).pass(1).open()).containsExactly("service-down nova-compute:far");
        assertThat(story.nova(far, true).pass(1).open()).isEmpty();
    }

    @Test
    void aDisabledComputeMayBeDown() {
        story.event(new Event.Registration(story.next(), new ComputeService("compute-1", false, true, false)));
        assertThat(story.probes(COMPUTE, Outcome.NO_CONSUMER).pass(120).told()).isEmpty();
    }

    @Test
    void aComputeThatWasRemovedIsForgotten() {
        story.probes(COMPUTE, Outcome.NO_CONSUMER).nova(COMPUTE, false).pass(5);
        assertThat(story.open()).containsExactly("service-down nova-compute:compute-1");

        assertThat(story.removed(COMPUTE).pass(660).open()).isEmpty();
        assertThat(story.layers).containsOnlyKeys(CONDUCTOR.id());
        story.now = story.now.plus(
                Duration.ofHours(6)); // Its failure is remembered so long, so that nothing is learnt from it.
        assertThat(story.pass(1).stored.keySet()).noneMatch(key -> key.contains("compute-1"));
    }

    @Test
    void aBusThatFailsOrLagsIsABlindSpotAndNoFailedService() {
        story.busFails().pass(90);
        assertThat(story.open()).containsExactly("cannot-see bus");
        story.busReturns().pass(1);
        assertThat(story.changes.get(1).finding().resolution()).contains("after a gap of 90 s");

        story.busLags = true;
        assertThat(story.pass(19).open()).isEmpty();
        assertThat(story.probes(COMPUTE, Outcome.NO_CONSUMER).pass(90).open()).containsExactly("cannot-see bus");
    }

    @Test
    void afterARestartTheBusGetsItsTimeBeforeItIsABlindSpot() {
        story.pass(30).restartTiercel();
        story.now = story.now.plusSeconds(40);
        story.busLags = true;

        assertThat(story.pass(5).told()).isEmpty();
        assertThat(story.pass(20).open()).containsExactly("cannot-see bus");
    }
}
