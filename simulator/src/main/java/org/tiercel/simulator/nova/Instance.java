package org.tiercel.simulator.nova;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Words;
import org.tiercel.simulator.base.Templates;
import org.tiercel.simulator.base.Times;

/** A server: its row in the database, or the copy that a message carries, which may be out of date. */
public record Instance(
        String id,
        String name,
        String userId,
        String projectId,
        Instant createdAt,
        Instant updatedAt,
        String vmState,
        @Nullable String taskState,
        Power power,
        @Nullable String host,
        boolean locked) {

    static final List<String> SOFT_REBOOT = List.of("rebooting", "reboot_pending", "reboot_started");
    static final List<String> HARD_REBOOT = List.of("rebooting_hard", "reboot_pending_hard", "reboot_started_hard");

    static Instance requested(String id, String name, User owner) {
        Instant now = Instant.now();
        return new Instance(
                id,
                name,
                owner.id(),
                owner.projectId(),
                now,
                now,
                "building",
                "scheduling",
                Power.PENDING,
                null,
                false);
    }

    /** The first Instance in a message's arguments. */
    static Instance in(JsonNode arguments) {
        JsonNode data = arguments.findParent("display_name");
        if (data == null) {
            throw new RemoteError("TypeError", "The message holds no instance.");
        }
        Instant createdAt = Instant.parse(data.path("created_at").asText());
        return new Instance(
                data.path("uuid").asText(),
                data.path("display_name").asText(),
                data.path("user_id").asText(),
                data.path("project_id").asText(),
                createdAt,
                data.hasNonNull("updated_at")
                        ? Instant.parse(data.get("updated_at").asText())
                        : createdAt,
                data.path("vm_state").asText(),
                data.path("task_state").textValue(),
                Power.of(data.path("power_state").asInt()),
                data.path("host").textValue(),
                data.path("locked").asBoolean());
    }

    boolean isDoing(String task) {
        return task.equals(taskState);
    }

    boolean isDoingOneOf(List<String> tasks) {
        return taskState != null && tasks.contains(taskState);
    }

    /** The word that users see. */
    public String status() {
        return switch (vmState) {
            case "building" -> "BUILD";
            case "stopped" -> "SHUTOFF";
            case "active" ->
                isDoingOneOf(SOFT_REBOOT) ? "REBOOT" : isDoingOneOf(HARD_REBOOT) ? "HARD_REBOOT" : "ACTIVE";
            default -> vmState.toUpperCase(Locale.ROOT);
        };
    }

    /** Such as {@code ACTIVE/powering-off}. */
    public String describe() {
        return taskState == null ? status() : status() + "/" + taskState;
    }

    /** For the holes of templates. */
    public ObjectNode values() {
        return Templates.object()
                .put("id", id)
                .put("name", name)
                .put("hostname", name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-"))
                .put("user_id", userId)
                .put("project_id", projectId)
                .put("created_at", Times.OBJECT.of(createdAt))
                .put("legacy_created_at", Times.LEGACY_PAYLOAD.of(createdAt))
                .put("updated_at", Times.OBJECT.of(updatedAt))
                .put("vm_state", vmState)
                .put("task_state", taskState)
                .put("task_description", requireNonNullElse(taskState, ""))
                .put("power_code", power.code())
                .put("power_name", Words.of(power))
                .put("host", host)
                .put("locked", locked);
    }
}
