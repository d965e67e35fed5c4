package org.tiercel.bus;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Event;

/** An address that is refused as the client is made, as a name that does not resolve is, and with no look-up. */
class UnusableKafkaTest {
    private final Kafka kafka = new Kafka("127.0.0.1", "test");

    @Test
    void isAFailureToTryAgainAndNoCrash() {
        assertThatThrownBy(kafka::createTopics).isInstanceOf(IOException.class).hasMessageContaining("127.0.0.1");
        try (var publisher = new Publisher(kafka)) {
            assertThatThrownBy(
                            () -> publisher.to(Topic.EVENTS).publish(List.of(new Event.Tick(Instant.EPOCH, List.of()))))
                    .isInstanceOf(IOException.class);
        }
    }
}
