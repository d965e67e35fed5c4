package org.tiercel.ingest;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Event;

/**
 * Reads which ports Nova made itself. Its cache of a server's network says so, and no API does: a port that a user
 * brought is marked {@code preserve_on_delete}.
 */
final class PortOrigins {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int MOST_PORTS = 64;

    private PortOrigins() {}

    /** From a delete's cast, or from a compute's saving of the cache. Other messages only repeat these. */
    static Optional<Event> read(JsonNode message, Instant at) {
        JsonNode args = message.path("args");
        if (message.path("method").asText().equals("terminate_instance")) {
            JsonNode instance = Fields.data(args.path("instance"));
            return ports(Fields.word(instance.path("uuid")), Fields.data(instance.path("info_cache")), at);
        }
        JsonNode object = args.path("objinst");
        if (args.path("objmethod").asText().equals("save")
                && object.path("nova_object.name").asText().equals("InstanceInfoCache")) {
            JsonNode cache = Fields.data(object);
            return ports(Fields.word(cache.path("instance_uuid")), cache, at);
        }
        return Optional.empty();
    }

    private static Optional<Event> ports(@Nullable String serverId, JsonNode cache, Instant at) {
        var made = new ArrayList<String>();
        var brought = new ArrayList<String>();
        for (JsonNode port : parse(cache.path("network_info").asText())) {
            String id = Fields.word(port.path("id"));
            JsonNode preserve = port.path("preserve_on_delete");
            if (id != null && preserve.isBoolean() && made.size() + brought.size() < MOST_PORTS) {
                (preserve.booleanValue() ? brought : made).add(id);
            }
        }
        return serverId == null || (made.isEmpty() && brought.isEmpty())
                ? Optional.empty()
                : Optional.of(new Event.Plugged(at, serverId, made, brought));
    }

    private static JsonNode parse(String text) {
        try {
            return JSON.readTree(text);
        } catch (JsonProcessingException e) {
            // The rest of the message is still of use, and a port of unknown origin is never reaped unasked.
            return JSON.missingNode();
        }
    }
}
