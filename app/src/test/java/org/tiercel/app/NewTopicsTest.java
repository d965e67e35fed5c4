package org.tiercel.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tiercel.app.embedded.EmbeddedKafka;
import org.tiercel.bus.Kafka;

/** A broker names itself the leader of a new partition a moment before it takes records for it. */
class NewTopicsTest {
    /** So many that some become ready between two requests. */
    private static final int PARTITIONS = 100;

    @Test
    void theFirstRecordsOfANewTopicAllArriveInOrder(@TempDir Path folder) throws Exception {
        try (var broker = EmbeddedKafka.start(folder)) {
            for (int round = 0; round < 3; round++) {
                writeAtOnce(new Kafka(broker.bootstrapServers(), "test"), "topic" + round);
            }
        }
    }

    private static void writeAtOnce(Kafka kafka, String topic) throws Exception {
        var config = kafka.producerConfig();
        config.put(ProducerConfig.BATCH_SIZE_CONFIG, 0);
        config.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, 30_000);
        try (var admin = Admin.create(kafka.clientConfig());
                var producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
            admin.createTopics(List.of(new NewTopic(topic, PARTITIONS, (short) 1)))
                    .all()
                    .get();
            var sent = new ArrayList<Future<RecordMetadata>>();
            for (int i = 0; i < 5 * PARTITIONS; i++) {
                sent.add(producer.send(new ProducerRecord<>(topic, i % PARTITIONS, "key", "value")));
            }
            for (int i = 0; i < sent.size(); i++) {
                assertThat(sent.get(i).get().offset()).isEqualTo(i / PARTITIONS);
            }
        }
    }
}
