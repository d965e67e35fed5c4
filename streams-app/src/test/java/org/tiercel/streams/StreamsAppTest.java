package org.tiercel.streams;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.StreamsConfig;
import org.junit.jupiter.api.Test;
import org.tiercel.bus.Kafka;

class StreamsAppTest {
    @Test
    void itsProducerHasOneRequestInFlightAndStaysIdempotent() {
        var config = new StreamsConfig(StreamsApp.config(new Kafka("unused:9092", "test"), Path.of("unused"), "node"));

        assertThat(config.getProducerConfigs("client"))
                .containsEntry(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, 1)
                .containsEntry(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
    }
}
