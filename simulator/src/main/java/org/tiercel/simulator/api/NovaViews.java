package org.tiercel.simulator.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.Comparator;
import java.util.UUID;
import org.tiercel.simulator.base.Templates;
import org.tiercel.simulator.base.Times;
import org.tiercel.simulator.nova.Actions;
import org.tiercel.simulator.nova.Context;
import org.tiercel.simulator.nova.Database;
import org.tiercel.simulator.nova.Instance;
import org.tiercel.simulator.nova.Instances;
import org.tiercel.simulator.nova.Refusal;
import org.tiercel.simulator.nova.Services;
import org.tiercel.simulator.nova.User;

/** Nova's resources in the shapes of microversion 2.93. */
final class NovaViews {
    private final String base;
    private final Services services;
    private final Instances instances;

    NovaViews(String base, Database database) {
        this.base = base;
        services = database.services();
        instances = database.instances();
    }

    ObjectNode server(Context context, Instance instance) {
        String host = instance.host();
        ObjectNode view = Templates.fill(
                "api/server",
                instance.values()
                        .put("base", base)
                        .put("status", instance.status())
                        .put("host_id", host == null ? "" : hostId(host))
                        .put("host_status", host == null ? "" : services.isComputeUp(host) ? "UP" : "UNKNOWN"));
        view.set("metadata", metadata(instance.id()));
        if (!context.isAdmin()) {
            view.properties().removeIf(field -> field.getKey().matches("host_status|OS-EXT-SRV-ATTR:(?!hostname).*"));
        }
        return view;
    }

    ObjectNode metadata(String serverId) {
        ObjectNode items = Templates.object();
        instances.metadata(serverId).forEach(items::put);
        return items;
    }

    ObjectNode service(Services.Row row) {
        return Templates.object()
                .put("binary", row.binary())
                .put("host", row.host())
                .put("id", row.id())
                .put("zone", row.binary().equals("nova-compute") ? "nova" : "internal")
                .put("status", services.disabledReason(row.host()).isPresent() ? "disabled" : "enabled")
                .put("state", services.isUp(row) ? "up" : "down")
                .put("updated_at", Times.ROW.of(row.reportedAt()))
                .put("disabled_reason", services.disabledReason(row.host()).orElse(null))
                .put("forced_down", false);
    }

    static ObjectNode action(String serverId, Actions.Action action) {
        User user = action.user();
        Instant updatedAt = action.steps().stream()
                .map(step -> requireNonNullElse(step.finishedAt(), step.startedAt()))
                .max(Comparator.naturalOrder())
                .orElse(action.startedAt());
        return Templates.object()
                .put("action", action.name())
                .put("instance_uuid", serverId)
                .put("request_id", action.requestId())
                .put("user_id", user == null ? null : user.id())
                .put("project_id", user == null ? null : user.projectId())
                .put("start_time", Times.ROW.of(action.startedAt()))
                .put("message", action.steps().stream().anyMatch(Actions.Step::failed) ? "Error" : null)
                .put("updated_at", Times.ROW.of(updatedAt));
    }

    static ObjectNode actionWithEvents(String serverId, Actions.Action action) {
        ObjectNode view = action(serverId, action);
        ArrayNode events = view.putArray("events");
        for (Actions.Step step : action.steps()) {
            Instant finishedAt = step.finishedAt();
            events.addObject()
                    .put("event", step.name())
                    .put("start_time", Times.ROW.of(step.startedAt()))
                    .put("finish_time", finishedAt == null ? null : Times.ROW.of(finishedAt))
                    .put("result", finishedAt == null ? null : step.failed() ? "Error" : "Success")
                    .putNull("traceback")
                    .put("host", step.host())
                    .put("hostId", hostId(step.host()))
                    .putNull("details");
        }
        return view;
    }

    static Answer fault(Refusal refusal) {
        String kind = switch (refusal.status()) {
            case 400 -> "badRequest";
            case 403 -> "forbidden";
            case 404 -> "itemNotFound";
            case 409 -> "conflictingRequest";
            default -> "computeFault";
        };
        return Answer.of(
                refusal.status(),
                kind,
                Templates.object().put("code", refusal.status()).put("message", refusal.getMessage()));
    }

    private static String hostId(String host) {
        return UUID.nameUUIDFromBytes(host.getBytes(UTF_8)).toString().replace("-", "");
    }
}
