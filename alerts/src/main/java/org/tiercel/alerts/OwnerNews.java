package org.tiercel.alerts;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Topic;
import org.tiercel.core.spot.SpotChange;

/** Reads the changes of spot servers for one target, and hands them to its courier in order. */
record OwnerNews(Kafka kafka, OwnerTarget target, StandardWording wording, Courier courier)
        implements Subscription.Reader {
    @Override
    public void follow(Consumer<String, byte[]> consumer, Map<TopicPartition, Long> endsAtStart)
            throws InterruptedException {
        var feed = new Feed<SpotChange, SpotChange>(
                kafka,
                Topic.SPOT_CHANGES,
                change -> Optional.of(change)
                        .filter(news -> target.takes(news.server().projectId())),
                history -> Optional.empty());
        feed.open(consumer, endsAtStart);
        while (!Thread.currentThread().isInterrupted()) {
            feed.take(consumer, consumer.poll(Duration.ofSeconds(1)).records(feed.partition()));
            while (feed.hasNext()) {
                courier.deliver(wording.tell(feed.remove()));
                feed.settle(consumer);
            }
            feed.catchUp(consumer);
        }
    }
}
