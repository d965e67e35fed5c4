package org.tiercel.alerts;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.SerializationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Topic;
import org.tiercel.bus.Wire;

/**
 * One target's way through one topic.
 *
 * <p>What the topic held when the target first appeared is its history, of which it is told only what was still
 * open. The end of the history is stored beside the offset, so a restart never turns undelivered news into history.
 *
 * <p>It always reads from the topic's start, since what a record means depends on those before it.
 */
final class Feed<T, M> {
    private static final Logger LOG = LoggerFactory.getLogger(Feed.class);
    /** Kafka forgets an offset that has not been committed for a week, by default. */
    private static final Duration RENEW_EVERY = Duration.ofHours(1);

    private record Entry<M>(long offset, M message) {}

    private final TopicPartition partition;
    private final Wire<T> wire;
    private final Function<T, Optional<M>> news;
    private final Function<T, Optional<M>> stillOpen;
    private final Map<String, Entry<M>> openInHistory = new HashMap<>();
    private final Deque<Entry<M>> due = new ArrayDeque<>();
    private long historyEnd;
    private long deliveredAtStart;
    private long removedUpTo;
    private long committed;
    private Instant committedAt = Instant.EPOCH;

    Feed(Kafka kafka, Topic<T> topic, Function<T, Optional<M>> news, Function<T, Optional<M>> stillOpen) {
        this.partition = kafka.partition(topic);
        this.wire = topic.wire();
        this.news = news;
        this.stillOpen = stillOpen;
    }

    /** @param endsAtStart where the history ends, should this target be new */
    void open(Consumer<String, byte[]> consumer, Map<TopicPartition, Long> endsAtStart) {
        OffsetAndMetadata stored = consumer.committed(Set.of(partition)).get(partition);
        if (stored == null) {
            historyEnd = requireNonNull(endsAtStart.get(partition));
            commit(
                    consumer,
                    requireNonNull(consumer.beginningOffsets(Set.of(partition)).get(partition)));
        } else {
            // Kafka's own tools leave no metadata when they move an offset.
            historyEnd = stored.metadata().matches("[0-9]{1,18}") ? Long.parseLong(stored.metadata()) : 0;
            committed = stored.offset();
            if (Math.max(committed, historyEnd)
                    > requireNonNull(consumer.endOffsets(Set.of(partition)).get(partition))) {
                // The topic was made anew, so all that it holds is news.
                historyEnd = 0;
                commit(consumer, 0);
            }
        }
        deliveredAtStart = committed;
        consumer.seekToBeginning(Set.of(partition));
    }

    TopicPartition partition() {
        return partition;
    }

    /** Takes everything that the last poll gave for this topic. */
    void take(Consumer<String, byte[]> consumer, List<ConsumerRecord<String, byte[]>> records) {
        var fresh = new ArrayList<Entry<M>>();
        for (var record : records) {
            Optional<T> value = read(record);
            Optional<M> message = value.flatMap(news);
            if (record.offset() < deliveredAtStart) {
                continue;
            }
            if (record.offset() < historyEnd) {
                openInHistory.remove(record.key());
                value.flatMap(stillOpen)
                        .ifPresent(open -> openInHistory.put(record.key(), new Entry<>(record.offset(), open)));
            } else {
                message.ifPresent(one -> fresh.add(new Entry<>(record.offset(), one)));
            }
        }
        if (consumer.position(partition) >= historyEnd) {
            openInHistory.values().stream()
                    .sorted(Comparator.comparingLong(Entry::offset))
                    .forEach(due::add);
            openInHistory.clear();
        }
        due.addAll(fresh);
    }

    private Optional<T> read(ConsumerRecord<String, byte[]> record) {
        try {
            return Optional.ofNullable(record.value()).map(wire::read);
        } catch (SerializationException e) {
            LOG.warn("No webhook is sent for record {} of {}: {}", record.offset(), partition.topic(), e.getMessage());
            return Optional.empty();
        }
    }

    boolean hasNext() {
        return !due.isEmpty();
    }

    M next() {
        return due.element().message();
    }

    M remove() {
        Entry<M> entry = due.remove();
        removedUpTo = entry.offset() + 1;
        return entry.message();
    }

    /** The messages that were removed need no more attempts. */
    void settle(Consumer<String, byte[]> consumer) {
        if (removedUpTo > committed) {
            commit(consumer, removedUpTo);
        }
    }

    /** With nothing due, moves the stored offset past the records that gave no message. */
    void catchUp(Consumer<String, byte[]> consumer) {
        long position = consumer.position(partition);
        if (position >= historyEnd
                && (position != committed || committedAt.plus(RENEW_EVERY).isBefore(Instant.now()))) {
            commit(consumer, position);
        }
    }

    private void commit(Consumer<String, byte[]> consumer, long offset) {
        consumer.commitSync(Map.of(partition, new OffsetAndMetadata(offset, String.valueOf(historyEnd))));
        committed = offset;
        committedAt = Instant.now();
    }
}
