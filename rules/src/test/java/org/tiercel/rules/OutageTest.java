package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.Event.Probe.Outcome;
import org.tiercel.core.Layer;
import org.tiercel.core.Operation;
import org.tiercel.core.spy.Watched.Condition;

/** An hour without Tiercel, without its Kafka, or without detection alone. */
class OutageTest {
    private static final int HOUR = 3600;

    @ParameterizedTest(name = "Kafka is up: {0}")
    @ValueSource(booleans = {true, false})
    void onlyWhatReallyFailedInTheHourIsReported(boolean kafkaUp) {
        var fleet = new Fleet(8, 1).pass(20);
        fleet.paused = true;
        fleet.kafkaUp = kafkaUp;
        fleet.pass(60);
        fleet.host(1).compute = Condition.CRASHED;
        fleet.host(2).on = false;
        fleet.host(3).on = false;
        fleet.host(4).startSpy(fleet.now);
        fleet.pass(300).host(3).powerOn(fleet.now);
        fleet.pass(HOUR - 360);

        fleet.restartDetectors();
        fleet.paused = false;
        fleet.kafkaUp = true;
        fleet.pass(120);

        assertThat(fleet.told())
                .containsExactlyInAnyOrder("opened process-exited nova-compute:h1", "opened host-unreachable h2");
        assertThat(fleet.layers.values())
                .filteredOn(layer -> layer.state() != Layer.State.UP)
                .extracting(Layer::host)
                .containsOnly("h1", "h2");
    }

    @Test
    void aBacklogWhoseQuestionsNobodyAnswersShowsOnlyWhatReallyFailed() {
        var fleet = new Fleet(6, 1, young -> young.host(6).spy = Machine.Spy.DEAD);
        fleet.behind = true;
        fleet.pass(60).host(6).startSpy(fleet.now);
        fleet.pass(60).host(1).compute = Condition.CRASHED;
        fleet.pass(60).host(1).startCompute(fleet.now);
        fleet.pass(HOUR - 180);
        fleet.behind = false;
        fleet.pass(120);

        assertThat(fleet.told())
                .containsExactly("opened process-exited nova-compute:h1", "resolved process-exited nova-compute:h1");
        assertThat(fleet.layers.get("host:h6").detail())
                .contains("peers can probe it")
                .doesNotContain("0 peers");
    }

    @Test
    void requestsThatEndedUnseenAreNotReported() {
        var story = new Story().cast("sent", Operation.STOP).underWay("begun", Operation.CREATE);
        story.shows("sent", "stopped", null, Story.COMPUTE.place(), null);
        story.shows("begun", "active", null, Story.COMPUTE.place(), null);

        assertThat(anHourLater(story).pass(900).told()).isEmpty();
    }

    @Test
    void aCastThatWasLostBeforeTheOutageIsStillFound() {
        var story = new Story().cast("web", Operation.STOP);

        assertThat(anHourLater(story).pass(120).open()).containsExactly("never-received web");
    }

    @Test
    void aServiceThatFailedJustBeforeAndHasMendedIsNotReported() {
        var story = new Story().probes(Story.COMPUTE, Outcome.UNANSWERED).pass(5);
        anHourLater(story).pass(1).probes(Story.COMPUTE, Outcome.ANSWERED);

        assertThat(story.pass(120).told()).isEmpty();
    }

    @Test
    void aComputeThatIsStillReconnectingAfterASharedOutageIsNotReported() {
        var story = anHourLater(new Story()).probes(Story.COMPUTE, Outcome.NO_CONSUMER);
        story.nova(Story.COMPUTE, false).pass(40);
        story.probes(Story.COMPUTE, Outcome.ANSWERED).pass(10).nova(Story.COMPUTE, true);

        assertThat(story.pass(120).told()).isEmpty();
    }

    @Test
    void aComputeThatDoesNotReconnectIsReported() {
        var story = anHourLater(new Story()).probes(Story.COMPUTE, Outcome.NO_CONSUMER);

        assertThat(story.nova(Story.COMPUTE, false).pass(47).open())
                .containsExactly("service-down " + Story.COMPUTE.id());
    }

    @Test
    void hostsThatFellSilentJustBeforeHaveTimeToBeHeard() {
        var fleet = new Fleet(8, 1).pass(20);
        fleet.hosts.forEach(host -> host.toTiercel = false);
        fleet.pass(20).paused = true;
        fleet.pass(HOUR).restartDetectors();
        fleet.paused = false;
        for (Machine host : fleet.hosts) {
            fleet.pass(1);
            host.toTiercel = true;
        }

        assertThat(fleet.pass(60).told()).containsExactly("opened mass-failure cloud", "resolved mass-failure cloud");
    }

    private static Story anHourLater(Story story) {
        story.now = story.now.plus(Duration.ofHours(1));
        return story.restartTiercel().busReturns();
    }

    @ParameterizedTest(name = "{0} s of events are gone")
    @CsvSource({"10, true", "3600, false"})
    void aReceiptMayBeAmongTheEventsThatKafkaDeletedUnread(int seconds, boolean lost) {
        var story = new Story().cast("web", Operation.STOP);
        story.now = story.now.plusSeconds(seconds);

        assertThat(story.restartTiercel()
                        .pass(10)
                        .restartTiercel()
                        .pass(20)
                        .open()
                        .contains("never-received web"))
                .isEqualTo(lost);
        assertThat(story.pass(30).open()).as("the API's word, as after any gap").contains("never-received web");
    }
}
