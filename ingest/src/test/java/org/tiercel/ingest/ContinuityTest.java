package org.tiercel.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ContinuityTest {
    private final Continuity continuity = new Continuity();

    @Test
    void beginsWhenTheReaderHasCaughtUpAndVouchesOnlyForLaterLooks() {
        assertThat(continuity.holds(at(0))).isFalse();
        assertThat(caughtUp(0, 10)).isEmpty();
        assertThat(continuity.holds(at(20))).isTrue();
        assertThat(caughtUp(500, 510)).contains(at(10).wall());
        assertThat(caughtUp(2400, 2410)).contains(at(10).wall());
    }

    @Test
    void doesNotBeginOnALookThatTookLong() {
        assertThat(caughtUp(0, 1500)).isEmpty();
        assertThat(continuity.holds(at(1510))).isFalse();
    }

    @Test
    void aPauseMakesReportsLateAndBeginsAnotherRun() {
        caughtUp(0, 10);

        assertThat(continuity.holds(at(2100))).isFalse();
        assertThat(caughtUp(2200, 2210)).isEmpty();
        assertThat(caughtUp(2220, 2230)).contains(at(2210).wall());
    }

    @Test
    void aLookThatBeganBeforeAPauseDoesNotBridgeIt() {
        caughtUp(0, 10);

        assertThat(caughtUp(500, 5000)).isEmpty();
        assertThat(continuity.holds(at(5010))).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {-3600, -1, 1, 3600})
    void aJumpOfTheWallClockEndsTheRun(int seconds) {
        caughtUp(0, 10);
        var jumped = new Continuity.Moment(at(500).wall().plusSeconds(seconds), at(500).nanos());

        assertThat(continuity.caughtUp(jumped, () -> jumped)).isEmpty();
        assertThat(continuity.caughtUp(jumped, () -> jumped)).contains(jumped.wall());
    }

    @Test
    void aFailureEndsTheRun() {
        caughtUp(0, 10);
        continuity.end();

        assertThat(continuity.holds(at(20))).isFalse();
    }

    private Optional<Instant> caughtUp(long asked, long done) {
        return continuity.caughtUp(at(asked), () -> at(done));
    }

    private static Continuity.Moment at(long millis) {
        return new Continuity.Moment(Instant.EPOCH.plusMillis(millis), millis * 1_000_000);
    }
}
