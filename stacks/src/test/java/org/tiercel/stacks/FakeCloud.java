package org.tiercel.stacks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.tiercel.bus.Json;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.openstack.PlainCalls;

/** Servers, volumes and Neutron's resources in memory, on hosts with room for two servers each. */
final class FakeCloud implements PlainCalls {
    static final List<String> HOSTS = List.of("h1", "h2", "h3");

    /** By the path of each. */
    final Map<String, ObjectNode> things = new LinkedHashMap<>();

    final List<String> changes = new ArrayList<>();

    /** Told "before" and "after" each change. */
    Consumer<String> hook = moment -> {};

    String newServers = "ACTIVE";
    boolean deletesSoftly;
    int lists;
    private int made;

    FakeCloud() {
        things.put("/v2/images/tiny", node("{'id': 'tiny', 'name': 'tiny', 'visibility': 'public'}"));
        things.put("/v2/images/other", node("{'id': 'other', 'name': 'other', 'owner': 'ours'}"));
        things.put("/flavors/small", node("{'id': 'small', 'name': 'small', 'vcpus': 1}"));
    }

    List<ObjectNode> all(String folder) {
        return things.entrySet().stream()
                .filter(thing -> thing.getKey().matches(Pattern.quote(folder) + "/[^/]+"))
                .map(Map.Entry::getValue)
                .toList();
    }

    ObjectNode server(String name) {
        return all("/servers").stream()
                .filter(server -> server.path("name").asText().equals(name))
                .findAny()
                .orElseThrow();
    }

    @Override
    public String projectId() {
        return "ours";
    }

    @Override
    public JsonNode get(PlainCalls.Api api, String path) {
        if (things.containsKey(path)) {
            return things.get(path);
        }
        ObjectNode answer = node("{'allocations': {}}");
        for (String host : HOSTS) {
            long used = all("/servers").stream()
                    .filter(server -> server.path("OS-EXT-SRV-ATTR:hypervisor_hostname")
                            .asText()
                            .equals(host))
                    .count();
            if (used < 2 && (!path.contains("required=") || path.endsWith("CUSTOM_" + host))) {
                answer.withObject("/provider_summaries/" + host + "/resources/VCPU")
                        .put("capacity", 2)
                        .put("used", used);
            }
            if (path.startsWith("/resource_providers/" + host)) {
                answer.putArray("traits").add("CUSTOM_" + host);
                answer.withObject("/inventories/VCPU")
                        .put("total", 1)
                        .put("allocation_ratio", 2)
                        .put("max_unit", 1);
                answer.withObject("/usages").put("VCPU", used);
            }
            answer.withArrayProperty("services").addObject().put("host", host).put("zone", "nova");
        }
        if (path.startsWith("/allocations/") && things.containsKey(path.replace("allocations", "servers"))) {
            answer.withObjectProperty("allocations").putObject("some host");
        }
        return answer;
    }

    @Override
    public Optional<JsonNode> find(PlainCalls.Api api, String path) {
        return Optional.ofNullable(things.get(path))
                .map(thing -> node("{}").set(key(path.replaceFirst("/[^/]+$", "")), thing.deepCopy()));
    }

    @Override
    public List<JsonNode> list(PlainCalls.Api api, String path, String key) {
        lists++;
        if (key.equals("hypervisors")) {
            return HOSTS.stream()
                    .<JsonNode>map(host -> node(
                            "{'id': 'H', 'hypervisor_hostname': 'H', 'service': {'host': 'H'}, 'state': 'up', 'status': 'enabled'}"
                                    .replace("H", host)))
                    .toList();
        }
        var filter = Pattern.compile("\\?(id|name)=(.*)").matcher(path);
        boolean filtered = filter.find();
        return all(path.replaceFirst("(/detail)?(\\?.*)?$", "")).stream()
                .filter(thing ->
                        !filtered || thing.path(filter.group(1)).asText().equals(filter.group(2)))
                .filter(thing -> !path.contains("status=BUILD")
                        || thing.path("status").asText().equals("BUILD"))
                .<JsonNode>map(ObjectNode::deepCopy)
                .toList();
    }

    @Override
    public JsonNode send(PlainCalls.Api api, String method, String path, JsonNode body) throws CloudException {
        hook.accept("before");
        JsonNode answer = change(
                method, path, body != null && body.elements().next() instanceof ObjectNode fields ? fields : null);
        changes.add(method + " " + path.replaceAll("/[0-9a-f-]{36}", ""));
        hook.accept("after");
        return answer;
    }

    private JsonNode change(String method, String path, ObjectNode fields) throws CloudException {
        String id = path.substring(path.lastIndexOf('/') + 1);
        if (deletesSoftly && method.equals("DELETE") && path.matches("/servers/[^/]+")) {
            return things.get(path).put("status", "SOFT_DELETED");
        }
        if (path.matches("/servers/[^/]+/action")) {
            return things.remove(path.replace("/action", ""));
        }
        if (method.equals("DELETE")) {
            if (!path.contains("attachments")
                    && things.entrySet().stream()
                            .anyMatch(thing -> !thing.getKey().equals(path)
                                    && thing.toString().contains(id))) {
                throw new CloudException(CloudException.Outcome.REFUSED, "it is in use");
            }
            things.remove(path);
            Optional.ofNullable(things.get("/volumes/" + id)).ifPresent(volume -> volume.put("status", "available"));
            return node("{}");
        }
        if (method.equals("PUT")) {
            things.get(path).setAll(fields);
            return find(null, path).orElseThrow();
        }
        if (id.equals("action")) {
            return fields.get("new_size").asInt() > 100
                    ? fields
                    : things.get(path.replace("/action", "")).set("size", fields.get("new_size"));
        }
        ObjectNode thing = fields.deepCopy().put("id", fields.path("volumeId").asText(new UUID(0, ++made).toString()));
        thing.put("status", path.equals("/servers") ? newServers : "available")
                .put("OS-EXT-SRV-ATTR:hypervisor_hostname", fields.path("host").asText("elsewhere"));
        if (fields.has("volumeId")) {
            things.get("/volumes/" + fields.get("volumeId").asText()).put("status", "in-use");
        }
        things.put(path + "/" + thing.get("id").asText(), thing);
        return node("{}").set(key(path), thing);
    }

    private static String key(String folder) {
        return folder.substring(folder.lastIndexOf('/') + 1, folder.length() - 1);
    }

    static ObjectNode node(String json) {
        try {
            return (ObjectNode) Json.MAPPER.readTree(json.replace('\'', '"'));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
