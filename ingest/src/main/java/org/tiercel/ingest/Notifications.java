package org.tiercel.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Event;
import org.tiercel.rules.OperationTable;

/** Turns Nova's notifications, versioned or not, into one kind of event. */
final class Notifications {
    private static final String UPDATE = "instance.update";
    private static final String SCHEDULED = "scheduler.select_destinations.end";
    /** The conductor tells only of its failures, and in the unversioned format does not say that they are. */
    private static final String GIVEN_UP = "compute_task.";

    private static final String UNVERSIONED = "compute.instance.";

    /** The steps that the versioned format names otherwise. */
    private static final Map<String, String> RENAMED = Map.of(
            "resize.prep", "resize_prep",
            "finish_resize", "resize_finish",
            "resize.confirm", "resize_confirm",
            "resize.revert", "resize_revert",
            "live_migration.pre", "live_migration_pre",
            "live_migration._post", "live_migration_post",
            "live_migration.post.dest", "live_migration_post_dest",
            "live_migration._rollback", "live_migration_rollback");

    private Notifications() {}

    static Optional<Event> read(JsonNode message, Instant at) {
        String type = versionedType(message.path("event_type").asText());
        if (!List.of(UPDATE, SCHEDULED).contains(type) && !type.startsWith(GIVEN_UP) && !isStepOfOperation(type)) {
            return Optional.empty();
        }
        JsonNode payload = Fields.data(message.path("payload"));
        JsonNode instance = payload.has("request_spec") && type.equals(SCHEDULED)
                ? payload.path("request_spec").path("instance_properties")
                : payload;
        String contextId = Fields.requestId(message);
        String requestId = contextId != null ? contextId : Fields.word(payload.path("request_id"));
        JsonNode change = payload.has("state_update") ? Fields.data(payload.get("state_update")) : payload;
        // An update's publisher is the conductor, whatever it calls itself.
        String host =
                type.equals(UPDATE) ? Fields.word(payload.path("host")) : publishingCompute(message, payload, type);
        return Fields.server(instance)
                .map(server -> new Event.Notice(
                        at,
                        server,
                        requestId,
                        type,
                        host,
                        Fields.word(payload.path("state")),
                        Fields.word(payload, "task_state", "state_description"),
                        Fields.word(change.path("old_task_state"))));
    }

    private static boolean isStepOfOperation(String type) {
        return OperationTable.byNotification(type).isPresent()
                && (type.endsWith(".start") || type.endsWith(".end") || type.endsWith(".error"));
    }

    private static String versionedType(String type) {
        if (type.startsWith(GIVEN_UP)) {
            return type.endsWith(".error") ? type : type + ".error";
        }
        if (!type.startsWith(UNVERSIONED)) {
            return type;
        }
        int end = Math.max(UNVERSIONED.length(), type.lastIndexOf('.'));
        String step = type.substring(UNVERSIONED.length(), end);
        return "instance." + RENAMED.getOrDefault(step, step) + type.substring(end);
    }

    /**
     * A build has no host yet when it starts, and only its publisher names the compute. The API publishes some deletes
     * itself, in the unversioned format under a compute's prefix, so those go by the payload.
     */
    private static @Nullable String publishingCompute(JsonNode message, JsonNode payload, String type) {
        String publisher = message.path("publisher_id").asText();
        if (type.startsWith("instance.create.")) {
            for (String prefix : List.of("nova-compute:", "compute.")) {
                if (publisher.startsWith(prefix)) {
                    return Fields.word(publisher.substring(prefix.length()));
                }
            }
        }
        return Fields.word(payload.path("host"));
    }
}
