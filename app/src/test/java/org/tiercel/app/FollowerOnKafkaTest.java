package org.tiercel.app;

import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tiercel.app.embedded.EmbeddedKafka;
import org.tiercel.bus.Follower;
import org.tiercel.bus.Kafka;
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
}
