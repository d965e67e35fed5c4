package org.tiercel.bus;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Worker;

/** Reads a topic on a thread of its own, and hands each record on. */
public final class Follower implements AutoCloseable {
    public enum From {
        BEGINNING,
        NOW
    }

    /** A null value is a tombstone. */
    @FunctionalInterface
    public interface Listener<T> {
        void accept(String key, @Nullable T value);
    }

    private final Worker worker;
    private volatile boolean caughtUp;

    public <T> Follower(Kafka kafka, Topic<T> topic, From from, Listener<T> listener) {
        worker = Worker.start("follow-" + topic.suffix(), Duration.ZERO, () -> follow(kafka, topic, from, listener));
    }

    private <T> void follow(Kafka kafka, Topic<T> topic, From from, Listener<T> listener) {
        var consumer = kafka.consumer(null, topic);
        try {
            var partition = kafka.partition(topic);
            long end = requireNonNull(consumer.endOffsets(List.of(partition)).get(partition));
            if (from == From.NOW) {
                consumer.seek(partition, end);
            }
            while (true) {
                caughtUp = caughtUp || consumer.position(partition) >= end;
                for (var record : consumer.poll(Duration.ofMillis(caughtUp ? 1000 : 50))) {
                    byte[] value = record.value();
                    listener.accept(
                            requireNonNullElse(record.key(), ""),
                            value == null ? null : topic.wire().read(value));
                }
            }
        } finally {
            caughtUp = false;
            Thread.interrupted(); // A consumer does not close on an interrupted thread.
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    /** Whether it has handed on everything that the topic held when it began. */
    public boolean caughtUp() {
        return caughtUp;
    }

    @Override
    public void close() {
        worker.close();
    }
}
