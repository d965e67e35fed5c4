package org.tiercel.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tiercel.alerts.OwnerTarget;
import org.tiercel.alerts.Sender;
import org.tiercel.alerts.SigningSecret;
import org.tiercel.alerts.Target;
import org.tiercel.alerts.Webhooks;
import org.tiercel.app.embedded.EmbeddedKafka;
import org.tiercel.bus.Json;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Publisher;
import org.tiercel.bus.Topic;
import org.tiercel.core.Meters;
import org.tiercel.core.Subject;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.repair.RepairRecord.State;
import org.tiercel.core.spot.SpotChange;
import org.tiercel.core.spot.SpotServer;

/** What a mock cannot show: that a real broker keeps a target's offset, and the end of its history. */
class WebhooksOnKafkaTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final List<String> delivered = new CopyOnWriteArrayList<>();
    private final AtomicInteger refused = new AtomicInteger();
    private volatile boolean accepting;

    @Test
    void aTargetThatWasDownAcrossARestartMissesNothing(@TempDir Path folder) throws Exception {
        HttpServer receiver = receiver();
        var url = URI.create("http://127.0.0.1:" + receiver.getAddress().getPort());
        var targets = List.of(new Target(url, SigningSecret.loadOrCreate(folder.resolve("secret"))));
        try (var broker = EmbeddedKafka.start(folder.resolve("kafka"))) {
            var kafka = new Kafka(broker.bootstrapServers(), "test");
            kafka.createTopics();
            try (var publisher = new Publisher(kafka)) {
                var repairs = publisher.to(Topic.REPAIRS, RepairRecord::id);
                repairs.publish(List.of(
                        repair("r-old", State.PROPOSED),
                        repair("r-open", State.PROPOSED),
                        repair("r-old", State.VERIFIED)));
                try (var unused = Webhooks.start(kafka, targets, new Sender("lab", url), Meters.NONE, () -> true)) {
                    repairs.publish(List.of(repair("r-new", State.PROPOSED), repair("r-new", State.FAILED)));
                    await().atMost(PATIENCE).until(() -> refused.get() > 0);
                }
                accepting = true;
                try (var unused = Webhooks.start(kafka, targets, new Sender("lab", url), Meters.NONE, () -> true)) {
                    await().atMost(PATIENCE).until(() -> delivered.size() >= 3);
                }
            }
        } finally {
            receiver.stop(0);
        }

        assertThat(delivered).containsExactly("repair.proposed r-open", "repair.proposed r-new", "repair.failed r-new");
    }

    @Test
    void anOwnerHearsOnlyOfItsOwnSpotServers(@TempDir Path folder) throws Exception {
        HttpServer receiver = receiver();
        accepting = true;
        var url = URI.create("http://127.0.0.1:" + receiver.getAddress().getPort());
        var owner =
                new OwnerTarget(new Target(url, SigningSecret.loadOrCreate(folder.resolve("secret"))), Set.of("p-1"));
        try (var broker = EmbeddedKafka.start(folder.resolve("kafka"))) {
            var kafka = new Kafka(broker.bootstrapServers(), "test");
            kafka.createTopics();
            try (var publisher = new Publisher(kafka)) {
                var changes = publisher.to(Topic.SPOT_CHANGES);
                changes.publish(List.of(change("old", "p-1")));
                try (var unused = Webhooks.startForOwners(
                        kafka, List.of(owner), new Sender("lab", url), Meters.NONE, () -> true)) {
                    publisher.to(Topic.REPAIRS).publish(List.of(repair("r-new", State.PROPOSED)));
                    changes.publish(List.of(change("others", "p-2"), change("own", "p-1")));
                    await().atMost(PATIENCE).until(() -> !delivered.isEmpty());
                }
            }
        } finally {
            receiver.stop(0);
        }

        assertThat(delivered).containsExactly("spot.changed own");
    }

    private static SpotChange change(String id, String project) {
        var server = new SpotServer(
                id, id, project, "small", 1, null, SpotServer.State.BAD_BID, null, null, null, 100, 100, "", null);
        return new SpotChange(SpotChange.Type.CHANGED, Instant.EPOCH, server);
    }

    private HttpServer receiver() throws IOException {
        var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            JsonNode body = Json.MAPPER.readTree(exchange.getRequestBody());
            boolean accepted = accepting;
            if (accepted) {
                delivered.add(
                        body.get("type").asText() + " " + body.at("/data/id").asText());
            } else {
                refused.incrementAndGet();
            }
            exchange.sendResponseHeaders(accepted ? 204 : 503, -1);
            exchange.close();
        });
        server.start();
        return server;
    }

    private static RepairRecord repair(String id, State state) {
        var server = new Subject(Subject.Type.SERVER, "9f0c", "web-3");
        return new RepairRecord(
                id,
                "f-1",
                RepairKind.FINISH_STOP,
                server,
                state,
                "",
                "",
                List.of(),
                Instant.EPOCH,
                Instant.EPOCH,
                null);
    }
}
