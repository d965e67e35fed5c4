package org.tiercel.lab.e2e;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Topic;

/** The topics of a running Tiercel. Unlike its API, they show a state that lasted only a moment. */
record Topics(Kafka kafka) {
    static Topics of(Tiercel tiercel) throws IOException, InterruptedException {
        JsonNode door = Tiercel.JSON.readTree(tiercel.get("/api/v1/spy-door").body());
        return new Topics(new Kafka(
                door.required("bootstrap_servers").asText(),
                door.required("prefix").asText()));
    }

    /** All that was written from then until now. */
    <T> List<T> read(Topic<T> topic, Instant since) {
        return records(topic).stream()
                .filter(record -> record.value() != null && record.timestamp() >= since.toEpochMilli())
                .map(record -> topic.wire().read(record.value()))
                .toList();
    }

    /** Of a topic whose messages are sealed, as they are stored. */
    List<byte[]> stored(Topic<?> topic, String host) {
        return records(topic).stream()
                .filter(record -> host.equals(record.key()))
                .map(ConsumerRecord::value)
                .toList();
    }

    private List<ConsumerRecord<String, byte[]>> records(Topic<?> topic) {
        var records = new ArrayList<ConsumerRecord<String, byte[]>>();
        var partition = kafka.partition(topic);
        try (var consumer = kafka.consumer(null, topic)) {
            long end = consumer.endOffsets(List.of(partition)).get(partition);
            await().atMost(Tiercel.PATIENCE).pollInSameThread().until(() -> {
                var batch = consumer.poll(Duration.ofMillis(100));
                batch.forEach(records::add);
                return consumer.position(partition) >= end;
            });
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
        return records;
    }

    void write(Topic<?> topic, String host, byte[] bytes) throws Exception {
        try (var producer =
                new KafkaProducer<>(kafka.producerConfig(), new StringSerializer(), new ByteArraySerializer())) {
            producer.send(new ProducerRecord<>(kafka.name(topic), host, bytes))
                    .get(Tiercel.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        }
    }
}
