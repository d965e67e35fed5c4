package org.tiercel.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DueTest {
    @ParameterizedTest
    @CsvSource({"0, false", "9000, false", "-500, false", "10001, true", "-3600000, true"})
    void aWaitEndsOnTimeOrWhenTheClockGoesBack(long millis, boolean due) {
        Instant last = Instant.parse("2026-01-01T00:00:00Z");

        assertThat(Due.after(last, Duration.ofSeconds(10), last.plusMillis(millis)))
                .isEqualTo(due);
    }
}
