package org.tiercel.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tiercel.app.embedded.EmbeddedKafka;
import org.tiercel.bus.Follower;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Publisher;
import org.tiercel.bus.Topic;

class FollowerOnKafkaTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    @Test
    void tellsAQuietTopicFromABrokerThatIsGone(@TempDir Path folder) throws Exception {
        Follower follower;
        try (var broker = EmbeddedKafka.start(folder)) {
            var kafka = new Kafka(broker.bootstrapServers(), "test");
            kafka.createTopics();
            follower = new Follower(kafka, Topic.FINDINGS, Follower.From.BEGINNING, (id, change) -> {});
            await().atMost(PATIENCE).during(Duration.ofSeconds(14)).until(follower::isInTouch);
        }
        try (follower) {
            await().atMost(PATIENCE).until(() -> !follower.isInTouch());
        }
    }

    @Test
    void goesOnAfterAFailureWithoutHandingOldRecordsOnAgain(@TempDir Path folder) throws Exception {
        var keys = new CopyOnWriteArrayList<String>();
        var failed = new AtomicBoolean();
        try (var broker = EmbeddedKafka.start(folder)) {
            var kafka = new Kafka(broker.bootstrapServers(), "test");
            kafka.createTopics();
            try (var publisher = new Publisher(kafka)) {
                publisher.eraser(Topic.SPOT_PRICES).publish(List.of("a", "b", "c"));
            }
            try (var follower = new Follower(kafka, Topic.SPOT_PRICES, Follower.From.BEGINNING, (key, price) -> {
                if (key.equals("c") && !failed.getAndSet(true)) {
                    throw new IllegalStateException("once");
                }
                keys.add(key);
            })) {
                await().atMost(PATIENCE).until(follower::caughtUp);
            }
        }

        assertThat(keys).containsExactly("a", "b", "c");
    }
}
