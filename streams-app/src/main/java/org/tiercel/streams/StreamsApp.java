package org.tiercel.streams;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.LogAndContinueExceptionHandler;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.bus.Kafka;
import org.tiercel.core.Words;
import org.tiercel.rules.Limits;

/**
 * Runs the topology on Kafka. Findings and the ledger are written in one transaction, so a crash can neither lose a
 * finding that the ledger calls reported, nor report one twice.
 */
public final class StreamsApp implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StreamsApp.class);
    private static final Duration LAG = Duration.ofSeconds(5);

    private final KafkaStreams streams;
    private final Instant startedAt = Instant.now();
    private volatile Instant lastTick = Instant.MIN;

    /** @param node the same after a restart, so that the group need not wait for the old member to time out */
    public StreamsApp(Kafka kafka, Limits limits, Path stateFolder, String node) {
        streams = new KafkaStreams(
                Detection.topology(kafka, limits, at -> lastTick = at), config(kafka, stateFolder, node));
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
        config.put(StreamsConfig.POLL_MS_CONFIG, 50);
        config.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG), node);
        config.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG), 10_000);
        // A transaction that a crash left open holds back every reader until it times out.
        config.put(StreamsConfig.producerPrefix(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG), 5000);
        return config;
    }

    /** Why a fault that happened now might go unseen. */
    public Optional<String> obstacle() {
        if (lastTick.isBefore(startedAt)) {
            return Optional.of("detection: starting");
        }
        Duration lag = Duration.between(lastTick, Instant.now());
        return lag.compareTo(LAG) > 0 ? Optional.of("detection: " + Words.of(lag) + " behind") : Optional.empty();
    }

    @Override
    public void close() {
        streams.close(Duration.ofSeconds(5));
    }
}
