package org.tiercel.simulator.nova;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.tiercel.simulator.base.Dice;
import org.tiercel.simulator.base.Templates;
import org.tiercel.simulator.base.Times;

/**
 * Who asks, and under which request id. It travels with every message.
 *
 * @param user null where a service acts by itself
 */
public record Context(
        String requestId, @Nullable User user, @Nullable String token) {
    static Context ofService(Dice dice) {
        return new Context(dice.requestId(), null, null);
    }

    static Context in(JsonNode message) {
        String name = message.path("_context_user_name").textValue();
        User user = name == null
                ? null
                : new User(
                        name,
                        message.path("_context_user_id").asText(),
                        message.path("_context_project_id").asText(),
                        message.path("_context_is_admin").asBoolean());
        return new Context(
                message.path("_context_request_id").asText(),
                user,
                message.path("_context_auth_token").textValue());
    }

    public boolean isAdmin() {
        return user == null || user.admin();
    }

    /** For the holes of templates. */
    ObjectNode values() {
        ObjectNode values = Templates.object()
                .put("request_id", requestId)
                .put("token", token)
                .put("now", Times.CONTEXT.of(Instant.now()))
                .put("is_admin", isAdmin())
                .put("caller_name", user == null ? null : user.name())
                .put("caller_user_id", user == null ? null : user.id())
                .put("caller_project_id", user == null ? null : user.projectId());
        ArrayNode roles = values.putArray("roles");
        if (user != null) {
            user.roles().forEach(roles::add);
        }
        return values;
    }

    /** The {@code _context_*} fields of a message. */
    ObjectNode fields() {
        return Templates.fill(user == null ? "bus/service-context" : "bus/user-context", values());
    }

    /** A notification's context has neither the token nor the catalog. */
    ObjectNode notificationFields() {
        ObjectNode fields = fields().putNull("_context_auth_token");
        fields.putArray("_context_service_catalog");
        return fields;
    }

    @Override
    public String toString() {
        return requestId;
    }
}
