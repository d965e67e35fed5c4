package org.tiercel.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.tiercel.bus.Topic;
import org.tiercel.core.Event;
import org.tiercel.oslo.Broker;
import org.tiercel.oslo.Envelope;

/** Reads what a real Nova sent. */
class MessagesTest {
    private static final String PLANTED = "pLaNtEd5ecret";
    private static final Pattern SECRET = Pattern.compile(
            ".*(token|pass|user_data|key_data|url|connection|injected|exc_|traceback|message$|_reply_q).*");
    private static final List<Broker.Delivery> RECORDED = new ArrayList<>();

    private final Sink sink = new Sink();
    private final Messages messages = new Messages("bus", sink);

    /** Puts a secret in each field that may hold one, and adds the usual ones to every object. */
    private static void plant(JsonNode node) {
        node.forEach(MessagesTest::plant);
        if (node instanceof ObjectNode object) {
            object.properties().stream()
                    .filter(field -> field.getValue().isTextual()
                            && SECRET.matcher(field.getKey()).matches())
                    .forEach(field -> field.setValue(TextNode.valueOf(PLANTED)));
            Stream.of("_context_auth_token", "admin_password", "user_data", "transport_url")
                    .forEach(name -> object.put(name, PLANTED));
        }
    }

    @BeforeAll
    static void load() throws Exception {
        RECORDED.addAll(Recordings.deliveries(body -> {
            JsonNode message = Envelope.open(body);
            plant(message);
            return message;
        }));
    }

    @AfterEach
    void stop() {
        sink.close();
    }

    @Test
    void eventsAreSmallAndHoldNoSecret() {
        var events = RECORDED.stream()
                .flatMap(delivery -> messages.read(delivery, Instant.EPOCH).stream())
                .toList();

        assertThat(events.stream()
                        .map(event -> event.getClass().getSimpleName())
                        .distinct())
                .containsExactlyInAnyOrder(
                        "Cast", "Receipt", "Finish", "Notice", "Heartbeat", "Plugged", "Reserving", "VolumeStep");
        assertThat(events.stream().map(event -> new String(Topic.EVENTS.wire().write(event), UTF_8)))
                .noneMatch(wire -> wire.contains(PLANTED))
                .allMatch(wire -> wire.length() < 800);
        assertThat(sink.log).isEmpty();
    }

    @Test
    void aReportTellsHowLongItsComputeWaitsForTheConductor() {
        var reports = RECORDED.stream()
                .map(call ->
                        new Broker.Delivery(call.exchange(), call.routingKey(), call.body(), Duration.ofMinutes(3)))
                .flatMap(call -> messages.read(call, Instant.EPOCH).stream())
                .filter(Event.Heartbeat.class::isInstance);

        assertThat(reports).extracting("timeoutMillis").containsOnly(180_000L);
    }

    @Test
    void theComplaintAboutADamagedMessageQuotesNoneOfIt() {
        for (int i = 0; i < RECORDED.size(); i += 20) {
            String damaged = new String(RECORDED.get(i).body(), UTF_8).replace('"' + PLANTED + '"', PLANTED);
            new Messages("bus", sink).read(new Broker.Delivery("nova", "a\nb", damaged.getBytes(UTF_8)), Instant.EPOCH);
        }

        assertThat(sink.log)
                .isNotEmpty()
                .allMatch(line -> line.contains("is not JSON"))
                .noneMatch(line -> line.contains(PLANTED) || line.contains("\n"));
    }

    @Test
    void bothFormatsOfNotificationGiveEqualEvents() throws Exception {
        var versioned = new HashSet<Event>();
        var unversioned = new HashSet<Event>();
        for (var delivery : RECORDED) {
            JsonNode message = Envelope.parse(delivery.body());
            if (message.has("event_type")) {
                (message.path("payload").has("nova_object.data") ? versioned : unversioned)
                        .addAll(messages.read(delivery, Instant.EPOCH).stream()
                                .filter(Event.Notice.class::isInstance)
                                .toList());
            }
        }

        assertThat(versioned).hasSizeGreaterThan(100);
        assertThat(versioned.stream().filter(event -> !unversioned.contains(event)))
                .as("those of ports are sent only in the versioned format")
                .allMatch(event -> ((Event.Notice) event).type().startsWith("instance.interface_"));
        assertThat(unversioned.stream().filter(event -> !versioned.contains(event)))
                .isEmpty();
    }

    @Test
    void aStrangersTextIsCutOrLeftOut() {
        String body = """
                {"event_type": "instance.update", "_context_request_id": "req\\n1",
                 "payload": {"uuid": "a", "host": "%s", "display_name": "\\ud83d%s"}}""".formatted("h".repeat(9000), "n".repeat(9000));

        var event = messages.read(new Broker.Delivery("nova", "tiercel.info", body.getBytes(UTF_8)), Instant.EPOCH)
                .get(0);

        var notice = (Event.Notice) Topic.EVENTS.wire().read(Topic.EVENTS.wire().write(event));
        assertThat(notice.server().name()).hasSize(255);
        assertThat(notice.host()).isNull();
        assertThat(notice.requestId()).isNull();
    }
}
