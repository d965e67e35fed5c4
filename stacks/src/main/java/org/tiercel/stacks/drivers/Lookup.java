package org.tiercel.stacks.drivers;

import static java.util.Objects.requireNonNull;
import static org.tiercel.openstack.PlainCalls.escape;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.openstack.PlainCalls;
import org.tiercel.openstack.PlainCalls.Api;

/** Turns the names of things outside the stack into ids, and remembers them. */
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
    private static final Set<String> NESTED = Set.of("networks", "fixed_ips", "external_gateway_info", "rules");

    private static final Pattern UUID_FORM = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private final PlainCalls cloud;
    private final Map<String, JsonNode> known = new ConcurrentHashMap<>();

    private final boolean checksIds;

    /** @param checksIds false takes an id on trust, as is enough once a plan has checked it */
    public Lookup(PlainCalls cloud, boolean checksIds) {
        this.cloud = cloud;
        this.checksIds = checksIds;
    }

    /** A copy with ids for names. What waits for a resource is left as it is. */
    public ObjectNode withIds(ObjectNode properties) throws BadInput, CloudException {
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
        if (key.equals("key_name") && !known.containsKey("key " + name)) {
            known.put(
                    "key " + name,
                    cloud.find(Api.COMPUTE, "/os-keypairs/" + escape(name)).orElseThrow(() -> none("key pair", name)));
        }
        return switch (key) {
            case "image" -> one(Api.IMAGE, "/v2/images", "images", name).get("id");
            case "flavor" -> flavor(name).get("id");
            default -> value;
        };
    }

    public JsonNode flavor(String name) throws BadInput, CloudException {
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
            if (found.size() > 1) {
                // An administrator sees every project's, and each has a security group called default.
                String project = cloud.projectId();
                found = found.stream()
                        .filter(row -> project.equals(
                                row.path("project_id").asText(row.path("owner").asText())))
                        .toList();
                if (found.size() != 1) {
                    throw new BadInput("more than one %s is called %s. Give its id.".formatted(noun, name));
                }
            }
            known.put(path, found.stream().findFirst().orElseThrow(() -> none(noun, name)));
        }
        return requireNonNull(known.get(path));
    }

    private static BadInput none(String noun, String name) {
        return new BadInput(
                "the cloud has no %s called %s.".formatted(noun, Words.printable(Words.shorten(name, 100))));
    }
}
