package org.tiercel.openstack;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.FloatingIp;
import org.tiercel.core.cloud.Image;
import org.tiercel.core.cloud.Port;
import org.tiercel.core.cloud.Provider;
import org.tiercel.core.cloud.Volume;
import org.tiercel.core.cloud.VolumeService;
import org.tiercel.core.cloud.VolumeSnapshot;

/** Reads the resources of Neutron, Cinder, Glance and Placement, keeping only what an audit needs. */
final class Rows {
    private Rows() {}

    static Port port(NovaJson in, JsonNode row) throws CloudException {
        return new Port(
                in.text(row, "id"),
                row.path("name").asText(""),
                row.path("project_id").asText(""),
                row.path("device_id").asText(""),
                row.path("device_owner").asText(""),
                row.path("revision_number").asLong(),
                in.time(row, "created_at"),
                updated(in, row));
    }

    static FloatingIp floatingIp(NovaJson in, JsonNode row) throws CloudException {
        return new FloatingIp(
                in.text(row, "id"),
                in.text(row, "floating_ip_address"),
                row.path("project_id").asText(""),
                in.textOrNull(row, "port_id"),
                row.path("revision_number").asLong(),
                updated(in, row));
    }

    /** @param host that of its root */
    static Provider provider(NovaJson in, JsonNode row, @Nullable String host) throws CloudException {
        return new Provider(
                in.text(row, "uuid"),
                in.text(row, "name"),
                in.text(row, "root_provider_uuid"),
                row.path("generation").asLong(),
                host);
    }

    static Volume volume(NovaJson in, JsonNode row) throws CloudException {
        return new Volume(
                in.text(row, "id"),
                row.path("name").asText(""),
                row.path("os-vol-tenant-attr:tenant_id").asText(""),
                in.text(row, "status"),
                in.textOrNull(row, "os-vol-host-attr:host"),
                row.path("size").asInt(),
                updated(in, row));
    }

    static Attachment attachment(NovaJson in, JsonNode row) throws CloudException {
        return new Attachment(
                in.text(row, "id"),
                in.text(row, "volume_id"),
                in.textOrNull(row, "instance"),
                in.text(row, "status"),
                row.path("attached_at").asText("").isEmpty() ? null : in.time(row, "attached_at"));
    }

    static VolumeSnapshot volumeSnapshot(NovaJson in, JsonNode row) throws CloudException {
        return new VolumeSnapshot(
                in.text(row, "id"),
                row.path("name").asText(""),
                row.path("os-extended-snapshot-attributes:project_id").asText(""),
                in.text(row, "volume_id"),
                in.text(row, "status"),
                updated(in, row));
    }

    static VolumeService volumeService(NovaJson in, JsonNode row) throws CloudException {
        return new VolumeService(
                in.text(row, "binary"),
                in.text(row, "host"),
                in.text(row, "state").equals("up"),
                in.text(row, "status").equals("disabled"));
    }

    static Image image(NovaJson in, JsonNode row) throws CloudException {
        // Any user can set this property, to anything.
        String server = row.path("instance_uuid").asText("");
        return new Image(
                in.text(row, "id"),
                row.path("name").asText(""),
                row.path("owner").asText(""),
                in.text(row, "status"),
                server.matches("[\\w-]{1,36}") ? server : null,
                updated(in, row),
                in.time(row, "created_at"));
    }

    static Map<String, Long> resources(JsonNode row) {
        var amounts = new HashMap<String, Long>();
        row.path("resources")
                .properties()
                .forEach(item -> amounts.put(item.getKey(), item.getValue().asLong()));
        return Map.copyOf(amounts);
    }

    static @Nullable Long generation(JsonNode row) {
        JsonNode generation = row.path("consumer_generation");
        return generation.isNumber() ? Long.valueOf(generation.asLong()) : null;
    }

    private static Instant updated(NovaJson in, JsonNode row) throws CloudException {
        return in.time(row, row.hasNonNull("updated_at") ? "updated_at" : "created_at");
    }
}
