package org.tiercel.bus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
    @Test
    void agreesWithTheJdkFromBeforeTheEpochToPastTheYear10000() {
        var jdk = new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);
        var random = new Random(1);
        for (int count = 0; count < 20_000; count++) {
            Instant time = Instant.ofEpochSecond(
                    random.nextLong(-70_000_000_000L, 300_000_000_000L), random.nextInt(1_000_000_000));
            String text = jdk.format(time);
            assertThat(Times.write(time)).isEqualTo(text);
            assertThat(Times.read(text)).isEqualTo(Instant.parse(text));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2016-12-31T23:59:60.000Z",
                "2026-12-25T24:00:00.000Z",
                "2026-12-25T10:15:02Z",
                "2026-12-25t10:15:02.114z"
            })
    void readsWhatTheJdkReads(String text) {
        assertThat(Times.read(text)).isEqualTo(Instant.parse(text));
    }

    @ParameterizedTest
    @ValueSource(strings = {"2026-02-30T10:15:02.114Z", "2026-12-25T10:60:02.114Z", "2026-12-25T10:15:02.-14Z", ""})
    void refusesWhatIsNoTime(String text) {
        assertThatThrownBy(() -> Times.read(text)).isInstanceOf(DateTimeException.class);
    }
}
