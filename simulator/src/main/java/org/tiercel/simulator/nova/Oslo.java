package org.tiercel.simulator.nova;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import org.tiercel.simulator.base.Dice;
import org.tiercel.simulator.base.Templates;
import org.tiercel.simulator.broker.Bounds;
import org.tiercel.simulator.broker.Router;

/** Sends and opens messages as oslo.messaging does. */
final class Oslo {
    static final Duration FOR_EVER = Bounds.NONE.age();

    private final Router router;
    private final Dice dice;

    Oslo(Router router, Dice dice) {
        this.router = router;
        this.dice = dice;
    }

    /** A request from a recorded template, with its caller's context. */
    static ObjectNode request(String template, Context context, ObjectNode values) {
        return Templates.fill("bus/rpc/" + template, values).setAll(context.fields());
    }

    /** A missing node where the body is no message. */
    static JsonNode open(byte[] body) {
        JsonNode outer = Templates.parse(body);
        return outer.has("oslo.message")
                ? Templates.parse(outer.get("oslo.message").asText().getBytes(UTF_8))
                : outer;
    }

    /** Declares a service's or a notifier's queue, and mends its binding. */
    void declare(String queue) {
        router.declare(queue, Bounds.NONE);
        router.bind(queue, queue);
    }

    void cast(String topic, ObjectNode message) {
        send(Router.NOVA, topic, message, FOR_EVER);
    }

    void send(String exchange, String routingKey, ObjectNode message, Duration life) {
        message.put("_unique_id", dice.hex());
        ObjectNode envelope = Templates.object()
                .put("oslo.version", "2.0")
                .put("oslo.message", new String(Templates.write(message), UTF_8));
        router.publish(exchange, routingKey, Templates.write(envelope), life);
    }
}
