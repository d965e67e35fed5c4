package org.tiercel.alerts;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Topic;
import org.tiercel.core.FindingChange;
import org.tiercel.core.Worker;
import org.tiercel.core.repair.RepairRecord;

/** Reads the findings and the repairs for one target, and hands them to its courier one at a time. */
final class Subscription implements Worker.Job {
    private static final Duration POLL = Duration.ofSeconds(1);

    private final Kafka kafka;
    private final Supplier<Consumer<String, byte[]>> consumers;
    private final Courier courier;
    private final CountDownLatch marked = new CountDownLatch(1);
    private Map<TopicPartition, Long> endsAtStart = Map.of();

    Subscription(Kafka kafka, Supplier<Consumer<String, byte[]>> consumers, Courier courier) {
        this.kafka = kafka;
        this.consumers = consumers;
        this.courier = courier;
    }

    /** Waits until it knows where the topics end: whatever is published from then on is news. */
    boolean awaitMark(Duration patience) throws InterruptedException {
        return marked.await(patience.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Ends only by failing or being interrupted. Run again, it goes on from the stored offsets. */
    @Override
    public void run() throws InterruptedException {
        List<Feed<?>> feeds = List.of(
                new Feed<FindingChange>(kafka, Topic.FINDINGS, Message::news, Message::stillOpen),
                new Feed<RepairRecord>(kafka, Topic.REPAIRS, Message::news, Message::stillOpen));
        var consumer = consumers.get();
        try {
            if (endsAtStart.isEmpty()) {
                endsAtStart = consumer.endOffsets(consumer.assignment());
                marked.countDown();
            }
            feeds.forEach(feed -> feed.open(consumer, endsAtStart));
            while (!Thread.currentThread().isInterrupted()) {
                var records = consumer.poll(POLL);
                feeds.forEach(feed -> feed.take(consumer, records.records(feed.partition())));
                for (var feed = earliest(feeds); feed.isPresent(); feed = earliest(feeds)) {
                    courier.deliver(feed.get().next());
                    feed.get().settle(consumer);
                }
                feeds.forEach(feed -> feed.catchUp(consumer));
            }
        } finally {
            Thread.interrupted(); // A consumer does not close on an interrupted thread.
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    /** Merges the topics by time, so that a finding comes before its repair, and keeps the order within each. */
    private static Optional<Feed<?>> earliest(List<Feed<?>> feeds) {
        return feeds.stream()
                .filter(Feed::hasNext)
                .min(Comparator.comparing(feed -> feed.next().timestamp()));
    }
}
