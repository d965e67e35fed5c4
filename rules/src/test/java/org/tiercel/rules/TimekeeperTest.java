package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.core.Event;

class TimekeeperTest {
    private static final Instant NOW = Instant.parse("2026-01-01T10:00:00Z");

    @ParameterizedTest
    @CsvSource(textBlock = """
            # A deposed leader's tick is passed over.
            1, -10,   0
            # The leader's own clock went back, or its successor's is behind.
            2, -10, -10
            3, -10, -10
            # ZooKeeper was lost, and the epochs began lower.
            1,  10,  10
            """)
    void onlyALeadersOwnClockCanGoBack(long epoch, int seconds, int expected) {
        var ledger = new Ledger((key, value) -> {});
        var detectors = new Detectors(ledger, Limits.DEFAULT);

        detectors.step(new Event.Tick(NOW, List.of(), 2));
        detectors.step(new Event.Tick(NOW.plusSeconds(seconds), List.of(), epoch));

        assertThat(ledger.time.get(Ledger.ONLY).now()).isEqualTo(NOW.plusSeconds(expected));
    }
}
