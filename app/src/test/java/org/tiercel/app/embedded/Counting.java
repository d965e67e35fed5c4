package org.tiercel.app.embedded;

import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.LongDeserializer;
import org.apache.kafka.common.serialization.LongSerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.state.Stores;

/** Counts records exactly once, in a store in memory: what Tiercel asks of Kafka, in small. */
final class Counting implements AutoCloseable {
    private final String servers;
    private final KafkaStreams streams;

    Counting(String servers, Path state) {
        this.servers = servers;
        var builder = new StreamsBuilder();
        builder.stream("in", Consumed.with(Serdes.String(), Serdes.String()))
                .groupByKey()
                .count(Materialized.<String, Long>as(Stores.inMemoryKeyValueStore("counts"))
                        .withCachingDisabled())
                .toStream()
                .to("out");
        streams = new KafkaStreams(
                builder.build(),
                new StreamsConfig(Map.of(
                        "bootstrap.servers",
                        servers,
                        "application.id",
                        "counting",
                        "state.dir",
                        state.toString(),
                        "processing.guarantee",
                        StreamsConfig.EXACTLY_ONCE_V2,
                        "main.consumer.group.instance.id",
                        "only",
                        "producer.transaction.timeout.ms",
                        5000)));
        streams.start();
    }

    static void createTopics(String servers) throws Exception {
        try (var admin = Admin.create(Map.of("bootstrap.servers", servers))) {
            var topics = Stream.of("in", "out")
                    .map(name -> new NewTopic(name, Optional.empty(), Optional.empty()))
                    .toList();
            admin.createTopics(topics).all().get(1, TimeUnit.MINUTES);
        }
    }

    /** Writes a count that is never committed, in a transaction that has timed out by the next start. */
    static void abandonATransaction(String servers) throws Exception {
        Map<String, Object> config =
                Map.of("bootstrap.servers", servers, "transactional.id", "abandoned", "transaction.timeout.ms", 2000);
        var producer = new KafkaProducer<>(config, new StringSerializer(), new LongSerializer());
        producer.initTransactions();
        producer.beginTransaction();
        producer.send(new ProducerRecord<>("out", "key", -1L)).get(1, TimeUnit.MINUTES);
    }

    /** Sends one more record, and returns every count that is committed once there are so many. */
    List<Long> addOneAndAwait(int counts) throws Exception {
        Map<String, Object> config = Map.of("bootstrap.servers", servers, "isolation.level", "read_committed");
        try (var producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
            producer.send(new ProducerRecord<>("in", "key", "value")).get(1, TimeUnit.MINUTES);
        }
        var seen = new ArrayList<Long>();
        try (var consumer = new KafkaConsumer<>(config, new StringDeserializer(), new LongDeserializer())) {
            consumer.assign(List.of(new TopicPartition("out", 0)));
            consumer.seekToBeginning(List.of());
            await().atMost(Duration.ofMinutes(1)).until(() -> {
                consumer.poll(Duration.ofMillis(100)).forEach(count -> seen.add(count.value()));
                return seen.size() >= counts;
            });
        }
        return seen;
    }

    @Override
    public void close() {
        streams.close(Duration.ofSeconds(30));
    }
}
