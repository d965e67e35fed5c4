package org.tiercel.alerts;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Topic;
import org.tiercel.core.FindingChange;
import org.tiercel.core.repair.RepairRecord;

/** Reads the findings and the repairs for one target, and hands them to its courier in order. */
final class Alerting implements Subscription.Reader {
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration SHORT_POLL = Duration.ofMillis(50);
    private static final int REMEMBERED = 10_000;

    private final Kafka kafka;
    private final Target.Route route;
    private final Wording wording;
    private final Courier courier;
    private final Duration remindEvery;

    /** A producer that restarts may publish a record again, and a failed commit makes Tiercel read it again. */
    private final Set<String> settled = new LinkedHashSet<>();

    Alerting(Kafka kafka, Target.Route route, Wording wording, Courier courier, Duration remindEvery) {
        this.kafka = kafka;
        this.route = route;
        this.wording = wording;
        this.courier = courier;
        this.remindEvery = remindEvery;
    }

    @Override
    public void follow(Consumer<String, byte[]> consumer, Map<TopicPartition, Long> endsAtStart)
            throws InterruptedException {
        new Reading(consumer).follow(endsAtStart);
    }

    /** What lasts for as long as one consumer does. */
    private final class Reading {
        private final Consumer<String, byte[]> consumer;
        private final Told told = new Told(route);
        private final List<Feed<?, Message>> feeds = List.of(
                new Feed<FindingChange, Message>(kafka, Topic.FINDINGS, told::news, told::stillOpen),
                new Feed<RepairRecord, Message>(kafka, Topic.REPAIRS, Message::news, Message::stillOpen));

        Reading(Consumer<String, byte[]> consumer) {
            this.consumer = consumer;
        }

        void follow(Map<TopicPartition, Long> endsAtStart) throws InterruptedException {
            feeds.forEach(feed -> feed.open(consumer, endsAtStart));
            readToTheEnd();
            long remindAt = System.nanoTime();
            while (!Thread.currentThread().isInterrupted()) {
                if (earliest().isPresent() && !wording.linger().isZero()) {
                    Thread.sleep(wording.linger().toMillis());
                    readToTheEnd();
                }
                while (earliest().isPresent()) {
                    deliver(nextBatch());
                }
                feeds.forEach(feed -> feed.catchUp(consumer));
                if (System.nanoTime() - remindAt >= 0) {
                    for (Post reminder : wording.remind(told.open())) {
                        courier.deliver(reminder);
                    }
                    remindAt = System.nanoTime() + remindEvery.toNanos();
                }
                read(POLL);
            }
        }

        private List<Message> nextBatch() {
            var batch = new ArrayList<Message>();
            boolean hasLooked = false;
            for (var feed = earliest(); feed.isPresent() && batch.size() < wording.batch(); feed = earliest()) {
                if (!hasLooked && !told.knows(feed.get().next().findingId())) {
                    // A repair can be read before its finding, which decides where it goes.
                    readToTheEnd();
                    hasLooked = true;
                } else {
                    told.place(feed.get().remove())
                            .filter(message -> !settled.contains(message.id()) && !batch.contains(message))
                            .ifPresent(batch::add);
                }
            }
            return batch;
        }

        private void deliver(List<Message> batch) throws InterruptedException {
            Optional<Post> post = batch.isEmpty() ? Optional.empty() : wording.tell(batch);
            if (post.isPresent()) {
                courier.deliver(post.get());
            }
            // Two updates in one millisecond have one id, and are no repeat.
            batch.stream()
                    .filter(message -> message.type() != Message.Type.FINDING_UPDATED)
                    .map(Message::id)
                    .forEach(settled::add);
            while (settled.size() > REMEMBERED) {
                settled.remove(settled.iterator().next());
            }
            feeds.forEach(feed -> feed.settle(consumer));
        }

        private void readToTheEnd() {
            var ends = consumer.endOffsets(consumer.assignment());
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                read(SHORT_POLL);
            }
        }

        private void read(Duration patience) {
            var records = consumer.poll(patience);
            feeds.forEach(feed -> feed.take(consumer, records.records(feed.partition())));
        }

        /** Merges the topics by time, so that a finding comes before its repair, and keeps the order within each. */
        private Optional<Feed<?, Message>> earliest() {
            return feeds.stream()
                    .filter(Feed::hasNext)
                    .min(Comparator.comparing(feed -> feed.next().timestamp()));
        }
    }
}
