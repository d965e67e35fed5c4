package org.tiercel.openstack;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.CloudException.Outcome;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.cloud.Migration;
import org.tiercel.core.cloud.Resident;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;

/**
 * Reads one of Nova's answers. A missing field is an error, never a default: "no host", "no task" and "no events" are
 * evidence for a repair.
 */
final class NovaJson {
    private static final String HOST = "OS-EXT-SRV-ATTR:host";

    @FunctionalInterface
    interface Row<T> {
        T read(NovaJson answer, JsonNode row) throws CloudException;
    }

    private final Reply reply;
    private final Duration skew;

    NovaJson(Reply reply, Duration skew) {
        this.reply = reply;
        this.skew = skew;
    }

    JsonNode root() {
        return reply.json();
    }

    /** Whether the row stands for something in a cell that is down. */
    static boolean isUnknown(JsonNode row) {
        return row.path("status").asText().equals("UNKNOWN");
    }

    Server server(JsonNode row) throws CloudException {
        String id = text(row, "id");
        if (!row.has(HOST)) {
            throw new CloudException(
                    Outcome.REFUSED,
                    "Nova does not show Tiercel a server's host (" + HOST + "). Its user needs the admin role");
        }
        Server.Power power = switch (field(row, "OS-EXT-STS:power_state", node -> node.isInt() || node.isNull())
                .asInt()) {
            case 1 -> Server.Power.RUNNING;
            case 4 -> Server.Power.SHUTDOWN;
            default -> Server.Power.OTHER;
        };
        // Nova leaves them out where its policy hides them.
        JsonNode specs = row.path("flavor").path("extra_specs");
        return new Server(
                id,
                row.path("name").asText(""),
                text(row, "tenant_id"),
                text(row, "status"),
                text(row, "OS-EXT-STS:vm_state"),
                textOrNull(row, "OS-EXT-STS:task_state"),
                power,
                textOrNull(row, HOST),
                flag(row, "locked"),
                time(row, "created"),
                !specs.isObject() || specs.has("hw:tpm_version"));
    }

    Resident resident(JsonNode row) throws CloudException {
        if (isUnknown(row)) {
            throw new CloudException(Outcome.UNKNOWN, "Nova does not know the state of a server: its cell may be down");
        }
        Server server = server(row);
        // Nova shows an empty text for the image of a server that boots from a volume.
        boolean onVolume =
                field(row, "image", node -> node.isObject() || node.isTextual()).isTextual();
        int ephemeral = field(row.path("flavor"), "ephemeral", JsonNode::isInt).asInt();
        var hints = field(row, "metadata", JsonNode::isObject)
                .propertyStream()
                .filter(item -> item.getKey().startsWith(Resident.HINT))
                .collect(Collectors.toUnmodifiableMap(
                        Map.Entry::getKey, item -> item.getValue().asText()));
        return new Resident(
                server, textOrNull(row, "OS-SRV-USG:launched_at") != null, !onVolume || ephemeral > 0, hints);
    }

    Migration migration(JsonNode row) throws CloudException {
        return new Migration(
                text(row, "uuid"),
                text(row, "instance_uuid"),
                requireNonNullElse(textOrNull(row, "migration_type"), "migration"),
                text(row, "status"),
                textOrNull(row, "source_compute"),
                textOrNull(row, "dest_compute"),
                Skew.parse(row.path("updated_at").asText(row.path("created_at").asText()))
                        .map(time -> time.plus(skew))
                        .orElse(null));
    }

    ServerAction action(JsonNode row) throws CloudException {
        var steps = new ArrayList<ServerAction.Step>();
        for (JsonNode event : list(row, "events")) {
            steps.add(new ServerAction.Step(
                    text(event, "event"),
                    event.path("host").textValue(),
                    textOrNull(event, "finish_time") != null,
                    event.path("result").asText().equals("Error")));
        }
        return new ServerAction(
                text(row, "action"),
                text(row, "request_id"),
                textOrNull(row, "project_id"),
                time(row, "start_time"),
                List.copyOf(steps));
    }

    ComputeService compute(JsonNode row) throws CloudException {
        String state =
                field(row, "state", node -> node.asText().matches("up|down")).asText();
        return new ComputeService(
                text(row, "host"),
                state.equals("up"),
                text(row, "status").equals("disabled"),
                flag(row, "forced_down"),
                row.path("disabled_reason").asText("").startsWith(ComputeService.TIERCELS_REASON));
    }

    /** The marker of the next page, if there is one. */
    Optional<String> next(String linksKey) throws CloudException {
        for (JsonNode link : root().path(linksKey)) {
            if (link.path("rel").asText().equals("next")) {
                return Optional.of(Urls.marker(link.path("href").asText()).orElseThrow(() -> lacks("marker")));
            }
        }
        return Optional.empty();
    }

    JsonNode list(JsonNode row, String key) throws CloudException {
        return field(row, key, JsonNode::isArray);
    }

    JsonNode object(String key) throws CloudException {
        return field(root(), key, JsonNode::isObject);
    }

    String text(JsonNode row, String key) throws CloudException {
        return field(row, key, JsonNode::isTextual).asText();
    }

    @Nullable
    String textOrNull(JsonNode row, String key) throws CloudException {
        String text = field(row, key, node -> node.isTextual() || node.isNull()).asText("");
        return text.isEmpty() ? null : text;
    }

    private boolean flag(JsonNode row, String key) throws CloudException {
        return field(row, key, JsonNode::isBoolean).asBoolean();
    }

    Instant time(JsonNode row, String key) throws CloudException {
        return Skew.parse(text(row, key)).orElseThrow(() -> lacks(key)).plus(skew);
    }

    private JsonNode field(JsonNode row, String key, Predicate<JsonNode> usable) throws CloudException {
        if (!usable.test(row.path(key))) {
            throw lacks(key);
        }
        return row.path(key);
    }

    private CloudException lacks(String key) {
        return new CloudException(
                Outcome.UNKNOWN,
                reply + (root().isMissingNode() ? ", but not in JSON" : ", but with no usable " + key));
    }
}
