package org.tiercel.bus;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Words;

/**
 * The Kafka cluster that one Tiercel uses.
 *
 * @param prefix begins the name of every topic and group, so that several clouds can share a cluster
 */
public record Kafka(String bootstrapServers, String prefix) {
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

    /** Creates those that are missing, with the cluster's default replication. */
    public void createTopics() throws IOException, InterruptedException {
        var config = clientConfig();
        config.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, 10_000);
        config.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, 10_000);
        var topics = Topic.ALL.stream()
                .map(topic -> new NewTopic(name(topic), Optional.of(1), Optional.empty()).configs(topic.config()))
                .toList();
        try (var admin = Admin.create(config)) {
            for (var creation : admin.createTopics(topics).values().values()) {
                try {
                    creation.get();
                } catch (ExecutionException e) {
                    if (!(e.getCause() instanceof TopicExistsException)) {
                        throw new IOException(Words.cause(e), e);
                    }
                }
            }
        } catch (KafkaException e) {
            throw new IOException(Words.cause(e), e);
        }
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
