package org.tiercel.lab.contract;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * One message, out of its envelope.
 *
 * @param body as it was on the bus
 */
record BusMessage(String routingKey, String body, JsonNode fields) {
    static final ObjectMapper JSON = new ObjectMapper();

    static BusMessage of(String routingKey, String body) throws IOException {
        return new BusMessage(
                routingKey,
                body,
                JSON.readTree(JSON.readTree(body).path("oslo.message").asText()));
    }

    /** An event type, a method, or an object's method such as {@code Service.save}. */
    String name() {
        JsonNode arguments = fields.path("args");
        if (!arguments.has("objmethod")) {
            return fields.path("event_type").asText(fields.path("method").asText());
        }
        String type = arguments
                .path("objname")
                .asText(arguments.at("/objinst/nova_object.name").asText());
        return type + "." + arguments.path("objmethod").asText();
    }

    /** Tells the two formats apart where their event types do not. */
    String kind() {
        return isVersioned() ? "versioned " + name() : name();
    }

    String requestId() {
        return fields.path("_context_request_id").asText();
    }

    boolean isNotification() {
        return fields.has("event_type");
    }

    boolean isVersioned() {
        return fields.path("payload").has("nova_object.data");
    }

    /** Of a compute's many calls for objects, only the receipts are part of the contract. */
    boolean isChatter() {
        return fields.path("args").has("objmethod") && !name().startsWith("InstanceActionEvent.");
    }

    /** The names of its fields, of its arguments, and of a versioned payload's fields. */
    Set<String> shape() {
        var names = new TreeSet<String>();
        for (String path : List.of("", "/args", "/payload/nova_object.data")) {
            fields.at(path).fieldNames().forEachRemaining(name -> names.add(path + "/" + name));
        }
        return names;
    }

    /** What it says, in a line that is the same for both formats of a notification. */
    String line() {
        if (!isNotification()) {
            return name().startsWith("InstanceActionEvent.")
                    ? fields.at("/args/objmethod").asText() + " "
                            + fields.at("/args/args/1").asText()
                    : (fields.has("_msg_id") ? "call " : "cast ") + routingKey + " " + name();
        }
        String publisher = fields.path("publisher_id").asText().split("[.:]", 2)[1];
        JsonNode payload = fields.at(isVersioned() ? "/payload/nova_object.data" : "/payload");
        String task =
                payload.path(isVersioned() ? "task_state" : "state_description").asText("");
        String state = payload.path("state").asText() + (task.isEmpty() ? "" : "/" + task);
        return (publisher + ": " + name().replaceFirst("^compute\\.instance", "instance") + " " + state).strip();
    }
}
