package org.tiercel.trials.external;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.KafkaSecurity;
import org.tiercel.bus.Publisher;
import org.tiercel.bus.Topic;
import org.tiercel.core.Daemons;
import org.tiercel.core.Event;
import org.tiercel.trials.Demo;

@Tag("long")
class ReplicasTest {
    @TempDir
    Path folder;

    private Admin admin;

    @Test
    void topicsGetThreeReplicasWhileABrokerIsLateOrDown() throws Exception {
        try (var brokers = new Brokers(folder, List.of("OPEN"), "");
                var opened = Admin.create(Map.of("bootstrap.servers", brokers.address(1, "OPEN")))) {
            admin = opened;
            String one = brokers.address(1, "OPEN");
            String all = one + "," + brokers.address(2, "OPEN") + "," + brokers.address(3, "OPEN");
            brokers.start(1);
            var early = new Kafka(one, "early");
            admin.createTopics(List.of(
                            new NewTopic("early.events", 1, (short) 1).configs(Map.of("retention.ms", "77777"))))
                    .all()
                    .get();
            soon().until(() -> replicas("early.events") == 1);
            early.createTopics();
            assertThat(early.shortOfReplicas()).isEmpty();
            soon().until(() -> setting("early.events", "retention.bytes").equals(String.valueOf(16L << 30)));
            assertThat(setting("early.events", "retention.ms")).isEqualTo("77777");
            assertThatThrownBy(new Kafka(one, "greedy", KafkaSecurity.NONE, 3)::createTopics)
                    .hasMessageContaining("replication factor of 3");

            brokers.start(2);
            var creating = new FutureTask<>(() -> {
                new Kafka(all, "late").createTopics();
                return true;
            });
            Daemons.thread("creating", creating).start();
            brokers.start(3);
            creating.get();
            soon().until(() -> replicas("late.events") == 3);

            brokers.stop(3);
            soon().until(() -> admin.describeCluster().nodes().get().size() == 2);
            var down = new Kafka(one, "down");
            down.createTopics();
            soon().until(() -> replicas("down.findings") == 3);
            assertThat(down.replicas()).isEqualTo(3);
            assertThat(setting("down.findings", "min.insync.replicas")).isEqualTo("2");
            try (var publisher = new Publisher(down)) {
                publisher.to(Topic.EVENTS).publish(List.of(new Event.Tick(Instant.now(), List.of())));
            }
            assertThat(down.shortOfReplicas()).isEmpty();
            assertThat(early.shortOfReplicas().orElseThrow()).contains("fewer than 3", "early.events (1)");

            new Kafka(all, "chosen", KafkaSecurity.NONE, 2).createTopics();
            soon().until(() -> replicas("chosen.events") == 2);
        }
    }

    private static ConditionFactory soon() {
        return await().atMost(Demo.PATIENCE).ignoreExceptions();
    }

    private int replicas(String topic) throws Exception {
        return admin.describeTopics(List.of(topic))
                .allTopicNames()
                .get()
                .get(topic)
                .partitions()
                .get(0)
                .replicas()
                .size();
    }

    private String setting(String topic, String name) throws Exception {
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return admin.describeConfigs(List.of(resource))
                .all()
                .get()
                .get(resource)
                .get(name)
                .value();
    }
}
