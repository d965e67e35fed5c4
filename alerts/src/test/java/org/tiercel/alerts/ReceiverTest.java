package org.tiercel.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReceiverTest {
    private static final Post MESSAGE = new Post("msg-1", "a test", Map::of);

    @Test
    void stopsWaitingForAnAnswer() throws Exception {
        try (var fake = new FakeReceiver()) {
            fake.script.add(exchange -> {});

            assertThat(new Receiver(fake.target(), fake.target().url(), Duration.ofMillis(200)).post(MESSAGE))
                    .isEqualTo(Receiver.Answer.none("it did not answer within 200 ms"));
        }
    }

    @Test
    void stopsWaitingForABodyAndGoesByTheStatus() throws Exception {
        try (var fake = new FakeReceiver()) {
            fake.script.add(exchange -> {
                exchange.sendResponseHeaders(200, 100);
                exchange.getResponseBody().flush();
            });

            assertThat(new Receiver(fake.target(), fake.target().url(), Duration.ofSeconds(3))
                            .post(MESSAGE)
                            .accepted())
                    .isTrue();
        }
    }

    @Test
    void readsRetryAfter() throws Exception {
        String inAnHour = DateTimeFormatter.RFC_1123_DATE_TIME.format(
                OffsetDateTime.now(ZoneOffset.UTC).plusHours(1));
        try (var fake = new FakeReceiver()) {
            Stream.of("120", inAnHour, "soon")
                    .forEach(value -> fake.script.add(FakeReceiver.answer(429, "Retry-After", value)));
            var receiver = new Receiver(fake.target(), fake.target().url(), Duration.ofSeconds(20));

            assertThat(receiver.post(MESSAGE).retryAfter()).isEqualTo(Duration.ofMinutes(2));
            assertThat(receiver.post(MESSAGE).retryAfter()).isBetween(Duration.ofMinutes(50), Duration.ofHours(1));
            assertThat(receiver.post(MESSAGE).retryAfter()).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "1, 0, 1",
        "3, 0, 4",
        "7, 0, 60",
        "5000, 0, 60",
        "1, 120, 120",
        "7, 2, 60",
        "1, -5, 1",
        "1, 999999, 3600"
    })
    void backsOffToACapUnlessAskedForMore(int failures, int retryAfter, int seconds) {
        assertThat(RetryPolicy.STANDARD.pause(failures, Duration.ofSeconds(retryAfter)))
                .hasSeconds(seconds);
    }

    @Test
    void describesATargetWithoutItsSecrets() {
        var url = URI.create("https://ann:hush@hooks.example:8443/services/hush?token=hush");

        assertThat(new Target(url, FakeReceiver.SECRET)).hasToString("https://hooks.example:8443");
        assertThatThrownBy(() -> new Target(url, "hush"))
                .hasMessageContaining("whsec_")
                .hasMessageNotContaining("hush");
        assertThatThrownBy(() -> new Target(URI.create("ftp://hooks.example/hush"), FakeReceiver.SECRET))
                .hasMessageContaining("http or https")
                .hasMessageNotContaining("hush");
    }
}
