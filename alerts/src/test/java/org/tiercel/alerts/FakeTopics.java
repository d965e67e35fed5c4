package org.tiercel.alerts;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Topic;
import org.tiercel.core.Finding;
import org.tiercel.core.FindingChange;
import org.tiercel.core.repair.RepairRecord;

/** The two topics and the groups' offsets, which outlive each consumer as they do in Kafka. */
final class FakeTopics {
    static final Kafka KAFKA = new Kafka("unused", "test");
    /** Small, so that a history takes several polls. */
    private static final int RECORDS_A_POLL = 3;

    private final Map<TopicPartition, List<ConsumerRecord<String, byte[]>>> logs = Map.of(
            KAFKA.partition(Topic.FINDINGS), new ArrayList<>(), KAFKA.partition(Topic.REPAIRS), new ArrayList<>());
    private final Map<String, Map<TopicPartition, OffsetAndMetadata>> groups = new ConcurrentHashMap<>();

    void publish(FindingChange.Change change, Finding finding) {
        Instant at = requireNonNullElse(finding.resolvedAt(), finding.openedAt());
        append(Topic.FINDINGS, finding.id(), Topic.FINDINGS.wire().write(new FindingChange(change, at, finding)));
    }

    void publish(RepairRecord repair) {
        append(Topic.REPAIRS, repair.id(), Topic.REPAIRS.wire().write(repair));
    }

    synchronized void append(Topic<?> topic, String key, byte[] value) {
        var log = logs.get(KAFKA.partition(topic));
        log.add(new ConsumerRecord<>(KAFKA.name(topic), 0, log.size(), key, value));
        notifyAll();
    }

    synchronized boolean isCommittedToTheEnd(Target target) {
        var offsets = offsets(target.group());
        return offsets.size() == logs.size()
                && logs.entrySet().stream()
                        .allMatch(log -> offsets.get(log.getKey()).offset()
                                == log.getValue().size());
    }

    Map<TopicPartition, OffsetAndMetadata> offsets(String group) {
        return groups.computeIfAbsent(group, unused -> new ConcurrentHashMap<>());
    }

    synchronized Consumer<String, byte[]> consumer(String group) {
        var consumer = new MockConsumer<String, byte[]>("earliest") {
            @Override
            public synchronized ConsumerRecords<String, byte[]> poll(Duration timeout) {
                unread(this, timeout).forEach(this::addRecord);
                return super.poll(timeout);
            }

            @Override
            public synchronized Map<TopicPartition, Long> endOffsets(Collection<TopicPartition> partitions) {
                return ends();
            }

            @Override
            public synchronized void commitSync(Map<TopicPartition, OffsetAndMetadata> offsets) {
                offsets(group).putAll(offsets);
            }

            @Override
            public synchronized Map<TopicPartition, OffsetAndMetadata> committed(Set<TopicPartition> partitions) {
                return Map.copyOf(offsets(group));
            }
        };
        consumer.assign(logs.keySet());
        logs.forEach((partition, log) -> {
            consumer.updateBeginningOffsets(Map.of(partition, 0L));
            consumer.updateEndOffsets(Map.of(partition, (long) log.size()));
        });
        return consumer;
    }

    private synchronized Map<TopicPartition, Long> ends() {
        return logs.entrySet().stream().collect(Collectors.toMap(Map.Entry::getKey, log ->
                (long) log.getValue().size()));
    }

    @SuppressWarnings("WaitNotInLoop") // A poll may return nothing.
    private synchronized List<ConsumerRecord<String, byte[]>> unread(
            Consumer<String, byte[]> consumer, Duration timeout) {
        try {
            if (logs.entrySet().stream()
                    .allMatch(log ->
                            consumer.position(log.getKey()) == log.getValue().size())) {
                wait(timeout.toMillis());
            }
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
        return logs.entrySet().stream()
                .flatMap(log -> log.getValue().stream()
                        .skip(consumer.position(log.getKey()))
                        .limit(RECORDS_A_POLL))
                .toList();
    }
}
