package org.tiercel.bus;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.tiercel.core.Words;

/** Reads a topic once, up to the end that it has at the start. */
public record Scan<T>(Kafka kafka, Topic<T> topic) {
    private static final Duration ANSWER = Duration.ofSeconds(10);

    /** Gives each value from the first that was written at that time or later. */
    public void since(Instant time, Duration deadline, Consumer<T> each) throws IOException {
        long began = System.nanoTime();
        var partition = kafka.partition(topic);
        try (var consumer = kafka.consumer(null, topic)) {
            long end = requireNonNull(
                    consumer.endOffsets(List.of(partition), ANSWER).get(partition));
            var first = consumer.offsetsForTimes(Map.of(partition, Math.max(0, time.toEpochMilli())), ANSWER)
                    .get(partition);
            consumer.seek(partition, first == null ? end : first.offset());
            while (consumer.position(partition) < end) {
                if (System.nanoTime() - began > deadline.toNanos()) {
                    throw new IOException(partition.topic() + " could not be read within " + Words.of(deadline));
                }
                for (var record : consumer.poll(Duration.ofMillis(200))) {
                    if (record.value() != null) {
                        each.accept(topic.wire().read(record.value()));
                    }
                }
            }
        } catch (KafkaException e) {
            throw new IOException(partition.topic() + " could not be read: " + Words.cause(e), e);
        }
    }
}
