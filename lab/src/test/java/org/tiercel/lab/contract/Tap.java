package org.tiercel.lab.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.tiercel.oslo.Broker;

/** A copy of everything on the exchange {@code nova}, in the broker's order, and a way to ping a service. */
final class Tap implements AutoCloseable {
    static final String QUEUE = "contract.tap";
    static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Broker.Session session;
    private final List<BusMessage> seen = new ArrayList<>();

    Tap(Broker broker) throws IOException {
        session = broker.open();
        session.declare(QUEUE);
        session.bind(QUEUE, "nova", "#");
        session.consume(QUEUE);
    }

    Broker.Session session() {
        return session;
    }

    List<BusMessage> seen() {
        return List.copyOf(seen);
    }

    /** The latest message of that name that mentions the text, once there is one. */
    BusMessage await(String name, String mention) throws IOException, InterruptedException {
        return await(
                name + " for " + mention,
                message -> message.name().equals(name) && message.body().contains(mention));
    }

    /** The cast that the request puts on the bus. */
    BusMessage castOf(String method, String serverId, Runnable request) throws IOException, InterruptedException {
        Set<String> earlier = seen.stream().map(BusMessage::requestId).collect(Collectors.toSet());
        request.run();
        return await(
                method + " for " + serverId,
                message -> message.name().equals(method)
                        && message.body().contains(serverId)
                        && !earlier.contains(message.requestId()));
    }

    /**
     * Sends a ping, and returns its id.
     *
     * @param exchange empty to put it straight into the queue
     */
    String ping(String exchange, String queue) throws IOException {
        String id = UUID.randomUUID().toString();
        ObjectNode ping = BusMessage.JSON
                .createObjectNode()
                .put("method", "ping")
                .put("namespace", "baseapi")
                .put("version", "1.0")
                .put("_msg_id", id)
                .put("_unique_id", id)
                .put("_reply_q", QUEUE);
        ping.putObject("args").put("arg", "contract");
        ObjectNode envelope =
                BusMessage.JSON.createObjectNode().put("oslo.version", "2.0").put("oslo.message", ping.toString());
        session.publish(exchange, queue, envelope.toString().getBytes(UTF_8), PATIENCE);
        return id;
    }

    JsonNode awaitReply(String pingId) throws IOException, InterruptedException {
        return await("the reply to a ping", message -> answers(message, pingId)).fields();
    }

    boolean hasReply(String pingId) {
        return seen.stream().anyMatch(message -> answers(message, pingId));
    }

    /** Returns once the service has taken everything that its queue held. */
    void catchUp(String queue) throws IOException, InterruptedException {
        awaitReply(ping("", queue));
    }

    private static boolean answers(BusMessage message, String pingId) {
        return message.routingKey().equals(QUEUE)
                && message.fields().path("_msg_id").asText().equals(pingId);
    }

    private BusMessage await(String what, Predicate<BusMessage> wanted) throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (Instant.now().isBefore(deadline)) {
            Optional<BusMessage> found = seen.stream().filter(wanted).reduce((earlier, later) -> later);
            if (found.isPresent()) {
                return found.get();
            }
            for (Broker.Delivery delivery : session.poll(Duration.ofMillis(200))) {
                seen.add(BusMessage.of(delivery.routingKey(), new String(delivery.body(), UTF_8)));
            }
            session.acknowledge();
        }
        throw new AssertionError("The bus never carried " + what);
    }

    @Override
    public void close() {
        session.close();
    }
}
