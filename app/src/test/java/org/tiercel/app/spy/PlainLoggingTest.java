package org.tiercel.app.spy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Instant;
import org.apache.logging.log4j.Level;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlainLoggingTest {
    @Test
    void aMessageStaysOneLine() {
        assertThat(PlainLogging.line(Instant.EPOCH, Level.WARN, "a\nb", new IOException("why")))
                .isEqualTo("1970-01-01T00:00:00.000Z WARN  a\\u000ab: why");
    }

    @ParameterizedTest
    @CsvSource({"'', INFO, OFF", "Debug, DEBUG, WARN", "warning, WARN, OFF", "nonsense, INFO, OFF"})
    void librariesSpeakOnlyWhenDebugging(String wanted, String own, String kafkas) {
        assertThat(PlainLogging.level("org.tiercel.spy.Spy", wanted)).hasToString(own);
        assertThat(PlainLogging.level("org.apache.kafka.clients.NetworkClient", wanted))
                .hasToString(kafkas);
    }
}
