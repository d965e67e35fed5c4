package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class UsualTimeTest {
    private static final UsualTime.Bounds BOUNDS =
            new UsualTime.Bounds(Duration.ofMinutes(1), Duration.ofMinutes(10), Duration.ofMinutes(30));

    private UsualTime time = UsualTime.UNKNOWN;
    private Instant now = Instant.EPOCH;

    @Test
    void keepsTheConfiguredDeadlineUntilTheSamplesAreEnough() {
        finish(29, 120, 5, 20);
        assertThat(time.deadline(BOUNDS)).hasMinutes(10);
        finish(1, 120, 5, 20);
        assertThat(time.deadline(BOUNDS)).hasSeconds(100);
    }

    @Test
    void learnsNothingFromOneBurst() {
        finish(500, 1, 5, 20);
        assertThat(time.learnedMillis()).isNull();
    }

    @Test
    void oneSlowHostDoesNotMoveTheDeadline() {
        finish(60, 120, 3, 20);
        finish(1000, 120, 1, 90);
        assertThat(time.deadline(BOUNDS)).hasSeconds(100);
    }

    @Test
    void hoursOfHangingTeachNothing() {
        finish(60, 120, 5, 20);
        var before = time;
        finish(8 * 360, 10, 5, 900);
        assertThat(time).isEqualTo(before);
    }

    @Test
    void eightHoursJustInsideTheDeadlineStretchItLittle() {
        finish(60, 120, 5, 20);
        finish(8 * 360, 10, 5, 99);
        assertThat(time.deadline(BOUNDS)).isBetween(Duration.ofSeconds(101), Duration.ofSeconds(113));
        finish(100, 120, 5, 20);
        assertThat(time.deadline(BOUNDS)).hasSeconds(100);
    }

    @Test
    void staysWithinItsBounds() {
        finish(300, 120, 50, 1);
        assertThat(time.deadline(BOUNDS)).isEqualTo(BOUNDS.least());
        assertThat(time.samples()).hasSize(UsualTime.MOST_SAMPLES);
        time = UsualTime.UNKNOWN;
        finish(3000, 120, 5, 500);
        assertThat(time.deadline(BOUNDS)).isEqualTo(BOUNDS.most());
    }

    private void finish(int steps, int secondsApart, int hosts, int seconds) {
        for (int i = 0; i < steps; i++) {
            now = now.plusSeconds(secondsApart);
            time = time.with(new UsualTime.Sample("compute-" + i % hosts, now, seconds * 1000L), BOUNDS);
        }
    }
}
