package org.tiercel.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Budget;
import org.tiercel.core.spy.Report;

class PulsesTest {
    private static final long SECOND = 1_000_000_000;

    private final Pulses pulses = new Pulses();

    @Test
    void aHostIsHeardForAFewBeatsAfterALiveOne() {
        assertThat(pulses.accept(beat("run", 1000), false, 0)).isFalse();
        assertThat(pulses.recent("a", 0)).isEmpty();

        assertThat(pulses.accept(beat("run", 2000), true, 0)).isTrue();
        assertThat(pulses.recent("a", 3 * SECOND).orElseThrow().uptime(3 * SECOND))
                .isEqualTo(5000);
        assertThat(pulses.recent("a", 5 * SECOND)).isEmpty();
    }

    @Test
    void aRepeatIsNotLiveAlsoFromALateBeatOrAnEarlierRun() {
        pulses.accept(beat("old", 9000), false, 0);
        assertThat(pulses.accept(beat("new", 0), true, 0)).isTrue();

        assertThat(pulses.accept(beat("new", 0), true, SECOND)).isFalse();
        assertThat(pulses.accept(beat("old", 9000), true, SECOND)).isFalse();
        assertThat(pulses.recent("a", SECOND).orElseThrow().beat().run()).isEqualTo("new");
    }

    @Test
    void aSpyIsGreetedSeldomAndOnlyByALaterLeader() {
        var pace = new Budget(3, Duration.ofDays(1));
        var beat = beat("run", 1);
        pulses.accept(beat, true, 0);

        assertThat(pulses.takeGreeting(beat, 0, pace, 0)).isFalse();
        assertThat(pulses.takeGreeting(beat, beat.epoch(), pace, 0)).isFalse();
        assertThat(pulses.takeGreeting(beat, 6, pace, 0)).isTrue();
        assertThat(pulses.takeGreeting(beat, 6, pace, SECOND)).isFalse();
        assertThat(pulses.takeGreeting(beat, 6, pace, 31 * SECOND)).isTrue();
        assertThat(pulses.takeGreeting(beat, 7, pace, 32 * SECOND)).isTrue();
        assertThat(pulses.takeGreeting(beat, 8, pace, 33 * SECOND))
                .as("past the pace")
                .isFalse();
    }

    private static Report.Beat beat(String run, long uptime) {
        return new Report.Beat("a", run, uptime, 1000, 5, List.of(), "log", 0, List.of(), 0, null);
    }
}
