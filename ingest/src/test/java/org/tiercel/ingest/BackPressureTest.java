package org.tiercel.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class BackPressureTest {
    private static final Instant NOW = Instant.parse("2026-01-01T10:00:00Z");

    private Instant detected = Instant.EPOCH;
    private final BackPressure pressure = new BackPressure(() -> detected);

    @Test
    void holdsATapOnlyWhileTheDetectorsAreBehindAndMoving() {
        assertThat(pressure.holds(NOW)).as("before they have begun").isFalse();

        detected = NOW.minusSeconds(1);
        assertThat(pressure.holds(NOW)).as("in step").isFalse();
        assertThat(pressure.holds(NOW.plusSeconds(2))).as("behind").isTrue();
        assertThat(pressure.holds(NOW.plusSeconds(6))).as("at a standstill").isFalse();

        detected = NOW;
        assertThat(pressure.holds(NOW.plusSeconds(7))).as("catching up").isTrue();
    }

    @Test
    void detectorsThatAreFarBehindGetFewerTicks() {
        detected = NOW.minusSeconds(3);
        assertThat(pressure.takeTick(NOW)).isTrue();
        assertThat(pressure.takeTick(NOW.plusMillis(500))).as("a little behind").isTrue();

        detected = NOW.minusSeconds(9);
        assertThat(pressure.takeTick(NOW.plusMillis(1000))).isFalse();
        assertThat(pressure.takeTick(NOW.plusMillis(2600))).isTrue();
    }
}
