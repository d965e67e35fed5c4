package org.tiercel.spot;

import static org.tiercel.openstack.PlainCalls.Api.COMPUTE;
import static org.tiercel.openstack.PlainCalls.Api.IMAGE;
import static org.tiercel.openstack.PlainCalls.escape;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.tiercel.bus.Json;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.openstack.OpenStack;
import org.tiercel.openstack.PlainCalls;

/** A real cloud. */
record RestNova(OpenStack cloud, PlainCalls calls) implements Nova {
    @Override
    public void list(@Nullable Instant since, Consumer<Listed> each) throws CloudException {
        cloud.listServerRows(since, row -> each.accept(Listed.of(row)));
    }

    @Override
    public Set<String> lostHosts() throws CloudException {
        return cloud.computes().stream()
                .filter(compute -> !compute.up())
                .map(ComputeService::host)
                .collect(Collectors.toSet());
    }

    @Override
    public Listed read(String serverId) throws CloudException {
        Optional<JsonNode> row = calls.find(COMPUTE, path(serverId)).map(body -> body.path("server"));
        if (row.isPresent() && !row.get().path("metadata").isObject()) {
            throw new CloudException(
                    CloudException.Outcome.UNKNOWN, "Nova does not know the server's state: its cell may be down");
        }
        return row.map(Listed::of).orElseGet(() -> Listed.deleted(serverId));
    }

    @Override
    public boolean isUntouchedSince(String serverId, Instant time) throws CloudException {
        return cloud.inspect(serverId)
                .map(Snapshot::action)
                .filter(action -> action.startedAt().isBefore(time.plusSeconds(1)))
                .isPresent();
    }

    @Override
    public void setMetadata(String serverId, Map<String, String> items) throws CloudException {
        post(serverId, "/metadata", Map.of("metadata", items));
    }

    @Override
    public void removeMetadata(String serverId, String key) throws CloudException {
        calls.send(COMPUTE, "DELETE", path(serverId) + "/metadata/" + escape(key), null);
    }

    /** Nova hands its metadata to Glance as they are. Without an owner, the image would be Tiercel's. */
    @Override
    public String snapshot(Listed server, String imageName) throws CloudException {
        var image = Map.of("name", imageName, "metadata", Map.of("owner", server.projectId()));
        String id = post(server.id(), "/action", Map.of("createImage", image))
                .path("image_id")
                .asText();
        if (id.isEmpty()) {
            throw new CloudException(CloudException.Outcome.UNKNOWN, "Nova's answer names no image");
        }
        return id;
    }

    @Override
    public Optional<String> findSnapshot(Listed server, String imageName) throws CloudException {
        String query = "/v2/images?instance_uuid=" + escape(server.id()) + "&owner=" + escape(server.projectId());
        return calls.list(IMAGE, query, "images").stream()
                .filter(image -> image.path("name").asText().equals(imageName))
                .map(image -> image.path("id").asText())
                .findFirst();
    }

    @Override
    public Optional<Image> image(String imageId) throws CloudException {
        try {
            return calls.find(IMAGE, "/v2/images/" + escape(imageId))
                    .map(row -> new Image(
                            row.path("status").asText(),
                            Instant.parse(row.path("updated_at").asText())));
        } catch (DateTimeParseException e) {
            throw new CloudException(CloudException.Outcome.UNKNOWN, "Glance does not say when the snapshot changed");
        }
    }

    @Override
    public void stop(String serverId) throws CloudException {
        calls.send(
                COMPUTE,
                "POST",
                path(serverId) + "/action",
                Json.MAPPER.createObjectNode().putNull("os-stop"));
    }

    private JsonNode post(String serverId, String below, Map<String, ?> body) throws CloudException {
        return calls.send(COMPUTE, "POST", path(serverId) + below, Json.MAPPER.valueToTree(body));
    }

    private static String path(String serverId) {
        return "/servers/" + escape(serverId);
    }
}
