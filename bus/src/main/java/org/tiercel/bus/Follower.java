package org.tiercel.bus;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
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

    private static final Duration ASK_EVERY = Duration.ofSeconds(3);
    private static final Duration OUT_OF_TOUCH = Duration.ofSeconds(12);

    private final Worker worker;
    private final Kafka kafka;
    private final Topic<?> topic;
    private volatile boolean caughtUp;
    private volatile long position;
    private volatile long heardAt = System.nanoTime();

    /** The offset after the last record that was handed on. */
    private long next;

    public <T> Follower(Kafka kafka, Topic<T> topic, From from, Listener<T> listener) {
        this.kafka = kafka;
        this.topic = topic;
        worker = Worker.start("follow-" + topic.suffix(), Duration.ZERO, () -> follow(kafka, topic, from, listener));
    }

    private <T> void follow(Kafka kafka, Topic<T> topic, From from, Listener<T> listener) {
        var consumer = kafka.consumer(null, topic);
        try {
            var partition = kafka.partition(topic);
            long end = requireNonNull(consumer.endOffsets(List.of(partition)).get(partition));
            if (from == From.NOW) {
                consumer.seek(partition, end);
            } else if (next > 0 && next <= end) {
                // After a failure. To begin again would show the listener old records as the latest.
                consumer.seek(partition, next);
            }
            while (true) {
                if (isSilentFor(ASK_EVERY)) {
                    ask(consumer, partition);
                }
                position = consumer.position(partition);
                caughtUp = caughtUp || position >= end;
                for (var record : consumer.poll(Duration.ofMillis(caughtUp ? 1000 : 50))) {
                    heardAt = System.nanoTime();
                    byte[] value = record.value();
                    listener.accept(
                            requireNonNullElse(record.key(), ""),
                            value == null ? null : topic.wire().read(value));
                    next = record.offset() + 1;
                }
            }
        } finally {
            caughtUp = false;
            Thread.interrupted(); // A consumer does not close on an interrupted thread.
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    /** A poll that reaches no broker looks just like one of a quiet topic. */
    private void ask(Consumer<String, byte[]> consumer, TopicPartition partition) {
        try {
            consumer.endOffsets(List.of(partition), ASK_EVERY);
            heardAt = System.nanoTime();
        } catch (TimeoutException e) {
            // It is out of touch once this has gone on for long.
        }
    }

    private boolean isSilentFor(Duration time) {
        return System.nanoTime() - heardAt > time.toNanos();
    }

    /** Whether Kafka has lately answered it, so that what it has handed on is not stale. */
    public boolean isInTouch() {
        return !isSilentFor(OUT_OF_TOUCH);
    }

    /** Whether it has handed on everything that the topic held when it began. */
    public boolean caughtUp() {
        return caughtUp;
    }

    /** Whether it has handed on everything that the topic holds now. It asks Kafka. */
    public boolean hasReadAll() {
        if (!caughtUp) {
            return false;
        }
        var partition = kafka.partition(topic);
        try (var consumer = kafka.consumer(null, topic)) {
            return requireNonNull(consumer.endOffsets(List.of(partition)).get(partition)) <= position;
        }
    }

    @Override
    public void close() {
        worker.close();
    }
}
