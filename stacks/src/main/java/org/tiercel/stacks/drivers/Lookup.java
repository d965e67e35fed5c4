package org.tiercel.stacks.drivers;

import static java.util.Objects.requireNonNull;
import static org.tiercel.openstack.PlainCalls.escape;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.openstack.PlainCalls;
import org.tiercel.openstack.PlainCalls.Api;

/** Turns the names of things outside the stack into ids, and asks for each name once. */
public final class Lookup {
    private static final Map<String, String> NEUTRONS = Map.ofEntries(
            Map.entry("network", "networks"),
            Map.entry("network_id", "networks"),
            Map.entry("uuid", "networks"),
            Map.entry("floating_network_id", "networks"),
            Map.entry("subnet", "subnets"),
            Map.entry("subnet_id", "subnets"),
            Map.entry("port", "ports"),
            Map.entry("port_id", "ports"),
            Map.entry("router_id", "routers"),
            Map.entry("security_groups", "security-groups"),
            Map.entry("remote_group_id", "security-groups"));

    /** The properties that hold such names one level down. */
    private static final Set<String> NESTED =
            Set.of("networks", "fixed_ips", "external_gateway_info", "rules", "block_device_mapping_v2");

    private record Folder(Api api, String path, String noun) {}

    /** Those that the cloud takes as they are written, so that they need only exist. */
    private static final Map<String, Folder> AS_WRITTEN = Map.of(
            "key_name", new Folder(Api.COMPUTE, "/os-keypairs/", "key pair"),
            "server_id", new Folder(Api.COMPUTE, "/servers/", "server"),
            "volume_id", new Folder(Api.BLOCK_STORAGE, "/volumes/", "volume"),
            "snapshot_id", new Folder(Api.BLOCK_STORAGE, "/snapshots/", "snapshot"),
            "floatingip_id", new Folder(Api.NETWORK, "/v2.0/floatingips/", "floating IP"));

    private static final Pattern UUID_FORM = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private final PlainCalls cloud;
    private final Map<String, JsonNode> known = new HashMap<>();

    private final boolean checksIds;

    /** @param checksIds false takes an id on trust, as is enough once a plan has checked it */
    public Lookup(PlainCalls cloud, boolean checksIds) {
        this.cloud = cloud;
        this.checksIds = checksIds;
    }

    /** One that starts with what this one has found, and takes ids on trust. */
    public synchronized Lookup trusting() {
        var next = new Lookup(cloud, false);
        next.known.putAll(known);
        return next;
    }

    /** A copy with ids for names. What waits for a resource is left as it is. */
    public synchronized ObjectNode withIds(ObjectNode properties) throws BadInput, CloudException {
        ObjectNode copy = properties.deepCopy();
        for (var field : properties.properties()) {
            String key = field.getKey();
            if (field.getValue().isArray()) {
                ArrayNode list = copy.putArray(key);
                for (JsonNode item : field.getValue()) {
                    list.add(withId(key, item));
                }
            } else {
                copy.set(key, withId(key, field.getValue()));
            }
        }
        return copy;
    }

    private JsonNode withId(String key, JsonNode value) throws BadInput, CloudException {
        if (value.isContainerNode()) {
            return NESTED.contains(key) && value instanceof ObjectNode entry ? withIds(entry) : value;
        }
        String name = value.asText();
        String folder = NEUTRONS.get(key);
        if (folder != null && !checksIds && UUID_FORM.matcher(name).matches()) {
            return value;
        }
        if (folder != null) {
            return one(Api.NETWORK, "/v2.0/" + folder, folder.replace('-', '_'), name)
                    .get("id");
        }
        Folder where = AS_WRITTEN.get(key);
        if (where != null && checksIds && !known.containsKey(where.path() + name)) {
            var found =
                    name.isEmpty() ? Optional.<JsonNode>empty() : cloud.find(where.api(), where.path() + escape(name));
            known.put(where.path() + name, found.orElseThrow(() -> none(where.noun(), name)));
        }
        if (key.equals("volume_type") && checksIds && !name.isEmpty() && !known.containsKey("type " + name)) {
            known.put(
                    "type " + name,
                    cloud.list(Api.BLOCK_STORAGE, "/types?is_public=None", "volume_types").stream()
                            .filter(type -> name.equals(type.path("name").asText())
                                    || name.equals(type.path("id").asText()))
                            .findAny()
                            .orElseThrow(() -> none("volume type", name)));
        }
        return switch (key) {
            case "image" -> one(Api.IMAGE, "/v2/images", "images", name).get("id");
            case "flavor" -> flavor(name).get("id");
            default -> value;
        };
    }

    public synchronized JsonNode flavor(String name) throws BadInput, CloudException {
        if (!known.containsKey("flavor " + name)) {
            var flavors = cloud.list(Api.COMPUTE, "/flavors/detail", "flavors");
            Stream.of("name", "id")
                    .forEach(field -> flavors.forEach(
                            flavor -> known.put("flavor " + flavor.path(field).asText(), flavor)));
        }
        return Optional.ofNullable(known.get("flavor " + name)).orElseThrow(() -> none("flavor", name));
    }

    private JsonNode one(Api api, String folder, String key, String name) throws BadInput, CloudException {
        String path = folder + (UUID_FORM.matcher(name).matches() ? "?id=" : "?name=") + escape(name);
        if (!known.containsKey(path)) {
            String noun = key.substring(0, key.length() - 1).replace('_', ' ');
            List<JsonNode> found = name.isEmpty() ? List.of() : cloud.list(api, path, key);
            if (!found.isEmpty() && !UUID_FORM.matcher(name).matches()) {
                found = reachable(found);
                if (found.size() != 1) {
                    throw new BadInput((found.isEmpty()
                                    ? "the only %s called %s is another project's. Give its id, if it is meant."
                                    : "more than one %s is called %s. Give its id.")
                            .formatted(noun, Words.printable(Words.shorten(name, 100))));
                }
            }
            known.put(path, found.stream().findFirst().orElseThrow(() -> none(noun, name)));
        }
        return requireNonNull(known.get(path));
    }

    /** An administrator sees every project's. A name means the project's own, or else one that is offered to it. */
    private List<JsonNode> reachable(List<JsonNode> rows) throws BadInput, CloudException {
        String project = cloud.projectId();
        var own = new ArrayList<JsonNode>();
        var offered = new ArrayList<JsonNode>();
        for (JsonNode row : rows) {
            if (project.equals(row.path("project_id").asText(row.path("owner").asText()))) {
                own.add(row);
            } else if (isOffered(
                    row.has("cidr")
                            ? one(
                                    Api.NETWORK,
                                    "/v2.0/networks",
                                    "networks",
                                    row.path("network_id").asText())
                            : row,
                    project)) {
                offered.add(row);
            }
        }
        return own.isEmpty() ? offered : own;
    }

    private boolean isOffered(JsonNode row, String project) throws CloudException {
        if (row.path("visibility").asText().equals("shared")) {
            return cloud.get(Api.IMAGE, "/v2/images/" + escape(row.path("id").asText()) + "/members")
                    .path("members")
                    .valueStream()
                    .anyMatch(member -> member.path("member_id").asText().equals(project)
                            && member.path("status").asText().equals("accepted"));
        }
        return row.path("shared").asBoolean()
                || row.path("router:external").asBoolean()
                || row.path("visibility").asText().equals("public");
    }

    private static BadInput none(String noun, String name) {
        return new BadInput(
                "the cloud has no %s called %s.".formatted(noun, Words.printable(Words.shorten(name, 100))));
    }
}
