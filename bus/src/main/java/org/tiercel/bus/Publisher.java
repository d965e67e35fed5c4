package org.tiercel.bus;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Words;

/** Writes to Tiercel's topics. Safe for many threads. */
public final class Publisher implements AutoCloseable {
    private final Kafka kafka;
    private @Nullable Producer<String, byte[]> producer;
    private boolean closed;

    public Publisher(Kafka kafka) {
        this.kafka = kafka;
    }

    /** Made on first use, because making one fails for as long as no broker's name resolves. */
    private synchronized Producer<String, byte[]> producer() {
        if (producer != null) {
            return producer;
        }
        var config = kafka.producerConfig();
        // One batch is under way at a time, and heartbeats are much alike.
        config.put(ProducerConfig.BATCH_SIZE_CONFIG, 256 << 10);
        config.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
        config.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, 10_000);
        // Kafka takes 9 s to replace a leader that has fallen silent, and two more requests may time out on it.
        config.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, 20_000);
        producer = new KafkaProducer<>(config, new StringSerializer(), new ByteArraySerializer());
        return producer;
    }

    public <T> Outlet<T> to(Topic<T> topic) {
        return to(topic, value -> null);
    }

    public <T> Outlet<T> to(Topic<T> topic, Function<T, @Nullable String> key) {
        return to(topic, key, topic.wire()::write);
    }

    /** Takes the keys that a compacted topic is to forget. */
    public Outlet<String> eraser(Topic<?> topic) {
        return to(topic, key -> key, key -> null);
    }

    private <T> Outlet<T> to(Topic<?> topic, Function<T, @Nullable String> key, Function<T, byte @Nullable []> bytes) {
        return records -> {
            Producer<String, byte[]> used = null;
            try {
                used = producer();
                var sent = new ArrayList<Future<RecordMetadata>>();
                for (T value : records) {
                    var future =
                            used.send(new ProducerRecord<>(kafka.name(topic), 0, key.apply(value), bytes.apply(value)));
                    if (future.isDone()) {
                        future.get(); // Without a broker, each further send would block anew.
                    }
                    sent.add(future);
                }
                for (var future : sent) {
                    future.get();
                }
            } catch (ExecutionException | KafkaException | IllegalStateException e) {
                if (used != null && isRefusal(e)) {
                    discard(used);
                }
                throw new IOException("Kafka did not take a record: " + Words.cause(e));
            }
        };
    }

    /** Whether Kafka refused the login. */
    public static boolean isRefusal(@Nullable Throwable failure) {
        return failure instanceof AuthenticationException || (failure != null && isRefusal(failure.getCause()));
    }

    /** A producer whose login was refused as it began stays broken, even once the cluster would let it in. */
    private synchronized void discard(Producer<String, byte[]> refused) {
        if (!closed && refused.equals(producer)) {
            producer = null;
            refused.close(Duration.ZERO);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (producer != null) {
            producer.close(Duration.ofSeconds(2));
        }
    }
}
