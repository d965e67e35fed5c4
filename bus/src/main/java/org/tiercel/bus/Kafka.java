package org.tiercel.bus;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * The Kafka cluster that one Tiercel uses.
 *
 * @param prefix begins the name of every topic and group, so that several clouds can share a cluster
 * @param chosenReplicas of each new topic; null goes by the number of brokers
 */
public record Kafka(
        String bootstrapServers,
        String prefix,
        KafkaSecurity security,
        @Nullable Integer chosenReplicas) {
    public Kafka(String bootstrapServers, String prefix) {
        this(bootstrapServers, prefix, KafkaSecurity.NONE, null);
    }

    List<String> servers() {
        return Stream.of(bootstrapServers.split(",", -1))
                .map(String::strip)
                .distinct()
                .toList();
    }

    public String name(Topic<?> topic) {
        return prefix + "." + topic.suffix();
    }

    public TopicPartition partition(Topic<?> topic) {
        return new TopicPartition(name(topic), 0);
    }

    /** What every client starts from. */
    public Map<String, Object> clientConfig() {
        var config = new HashMap<String, Object>();
        config.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers);
        config.put(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, false);
        config.put(CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG, "");
        config.put(CommonClientConfigs.RETRY_BACKOFF_MS_CONFIG, 25);
        config.put(CommonClientConfigs.RETRY_BACKOFF_MAX_MS_CONFIG, 250);
        // A broker that is frozen or cut off closes no connection, and may go on believing that it leads.
        config.put(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, 4000);
        config.put(CommonClientConfigs.SOCKET_CONNECTION_SETUP_TIMEOUT_MS_CONFIG, 3000L);
        config.put(CommonClientConfigs.SOCKET_CONNECTION_SETUP_TIMEOUT_MAX_MS_CONFIG, 6000L);
        config.put(CommonClientConfigs.METADATA_MAX_AGE_CONFIG, 10_000);
        security.addTo(config);
        return config;
    }

    /**
     * What every producer that retries starts from. It has one request under way at a time. A broker that is just
     * taking the lead of a partition may refuse a producer's first batch and accept its second; it then refuses the
     * first for ever, as out of order (KAFKA-15591).
     */
    public Map<String, Object> producerConfig() {
        var config = clientConfig();
        config.put(ProducerConfig.LINGER_MS_CONFIG, 0);
        config.put(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, 1);
        return config;
    }

    /**
     * Connects once, and changes nothing.
     *
     * @throws AccessRefused if trying again will not help
     */
    public void check() throws IOException, InterruptedException {
        new KafkaAccess(this).check();
    }

    /** Creates those that are missing, and warns of those that have too few replicas. */
    public void createTopics() throws IOException, InterruptedException {
        new KafkaAccess(this).ask(admin -> {
            new TopicKeeper(this, admin).createAll();
            return true;
        });
    }

    /** For a new topic: as chosen, or else one on each broker, up to 3. A broker that is down counts. */
    public int replicas() throws IOException, InterruptedException {
        return new KafkaAccess(this).ask(admin -> new TopicKeeper(this, admin).replicas());
    }

    /** Names the topics that have fewer than {@link #replicas}. */
    public Optional<String> shortOfReplicas() throws IOException, InterruptedException {
        return new KafkaAccess(this).ask(admin -> new TopicKeeper(this, admin).shortfall());
    }

    /**
     * A consumer of committed records, already assigned to the topics. It commits no offset by itself.
     *
     * @param group where its offsets are kept; with none, or none stored yet, it starts at the beginning
     */
    public Consumer<String, byte[]> consumer(@Nullable String group, Topic<?>... topics) {
        var config = clientConfig();
        if (group != null) {
            config.put(ConsumerConfig.GROUP_ID_CONFIG, prefix + "." + group);
        }
        config.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        var consumer = new KafkaConsumer<>(config, new StringDeserializer(), new ByteArrayDeserializer());
        consumer.assign(Stream.of(topics).map(this::partition).toList());
        return consumer;
    }
}
