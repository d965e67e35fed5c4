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
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Words;

/** Writes to Tiercel's topics. Safe for many threads. */
public final class Publisher implements AutoCloseable {
    private final Kafka kafka;
    private @Nullable Producer<String, byte[]> producer;

    public Publisher(Kafka kafka) {
        this.kafka = kafka;
    }

    /** Made on first use, because making one fails for as long as no broker's name resolves. */
    private synchronized Producer<String, byte[]> producer() {
        if (producer != null) {
            return producer;
        }
        var config = kafka.producerConfig();
        config.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, 10_000);
        config.put(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, 10_000);
        config.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, 15_000);
        producer = new KafkaProducer<>(config, new StringSerializer(), new ByteArraySerializer());
        return producer;
    }

    public <T> Outlet<T> to(Topic<T> topic) {
        return to(topic, value -> null);
    }

    public <T> Outlet<T> to(Topic<T> topic, Function<T, @Nullable String> key) {
        return records -> {
            try {
                var sent = new ArrayList<Future<RecordMetadata>>();
                for (T value : records) {
                    var future = producer()
                            .send(new ProducerRecord<>(
                                    kafka.name(topic),
                                    0,
                                    key.apply(value),
                                    topic.wire().write(value)));
                    if (future.isDone()) {
                        future.get(); // Without a broker, each further send would block anew.
                    }
                    sent.add(future);
                }
                for (var future : sent) {
                    future.get();
                }
            } catch (ExecutionException | KafkaException e) {
                throw new IOException("Kafka did not take a record: " + Words.cause(e));
            }
        };
    }

    @Override
    public synchronized void close() {
        if (producer != null) {
            producer.close(Duration.ofSeconds(2));
        }
    }
}
