package org.tiercel.streams;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.LogAndContinueExceptionHandler;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Topic;
import org.tiercel.core.Words;
import org.tiercel.rules.Limits;

/**
 * Runs the topology on Kafka. Findings and the ledger are written in one transaction, so a crash can neither lose a
 * finding that the ledger calls reported, nor report one twice.
 */
public final class StreamsApp implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StreamsApp.class);
    private static final Duration IDLE = Duration.ofSeconds(5);

    private final KafkaStreams streams;
    private final boolean clustered;
    private volatile Instant lastTick = Instant.EPOCH;
    private volatile long tickedNanos = System.nanoTime() - IDLE.toNanos();

    /**
     * @param node the same after a restart, so that the group need not wait for the old member to time out
     * @param clustered whether other members may run the topology too. One of them then keeps a copy of the ledger
     */
    public StreamsApp(Kafka kafka, Limits limits, Path stateFolder, String node, int replicas, boolean clustered) {
        this.clustered = clustered;
        var config = config(kafka, stateFolder, node);
        config.put(StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG, clustered ? 1 : 0);
        config.put(StreamsConfig.REPLICATION_FACTOR_CONFIG, replicas);
        Topic.durability(replicas).forEach((key, value) -> config.put(StreamsConfig.topicPrefix(key), value));
        streams = new KafkaStreams(Detection.topology(kafka, limits, this::ticked), config);
        streams.setUncaughtExceptionHandler(failure -> {
            LOG.error("Detection failed, and starts again: {}", Words.cause(failure));
            return StreamThreadExceptionResponse.REPLACE_THREAD;
        });
        streams.start();
    }

    static Properties config(Kafka kafka, Path stateFolder, String node) {
        var config = new Properties();
        config.putAll(kafka.clientConfig());
        config.put(StreamsConfig.APPLICATION_ID_CONFIG, kafka.prefix() + ".detect");
        config.put(StreamsConfig.STATE_DIR_CONFIG, stateFolder.toString());
        config.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
        config.put(StreamsConfig.DESERIALIZATION_EXCEPTION_HANDLER_CLASS_CONFIG, LogAndContinueExceptionHandler.class);
        // Each commit writes every row that has changed. Detection asks for one sooner when it has something to say.
        config.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 1000);
        config.put(StreamsConfig.POLL_MS_CONFIG, 50);
        config.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG), node);
        config.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG), 10_000);
        // A transaction that a crash left open holds back every reader until it times out. So does a batch
        // that a new partition leader keeps refusing, and then the transaction is begun again.
        config.put(StreamsConfig.producerPrefix(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG), 5000);
        // Otherwise the batches behind one that the broker asks to have again are refused too, each with an error.
        config.put(StreamsConfig.producerPrefix(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION), 1);
        return config;
    }

    private void ticked(Instant at) {
        lastTick = at;
        tickedNanos = System.nanoTime();
    }

    /** The time of the last tick that this process has read. */
    public Instant lastTick() {
        return lastTick;
    }

    /** False for a standby. */
    public boolean isDetecting() {
        return System.nanoTime() - tickedNanos < IDLE.toNanos();
    }

    @Override
    public void close() {
        var options = CloseOptions.timeout(Duration.ofSeconds(5));
        // Otherwise the standby would wait for this member's session to end.
        streams.close(
                clustered
                        ? options.withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP)
                        : options);
    }
}
