package org.tiercel.stacks.placement;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.openstack.PlainCalls;
import org.tiercel.openstack.PlainCalls.Api;
import org.tiercel.stacks.placement.Problem.Site;

/** The computes, with the room that Placement gives them. Each is read once, and only if it is asked for. */
final class Computes {
    private record Node(String name, String host, boolean usable) {}

    private final PlainCalls cloud;
    private final Map<String, Node> byProvider = new LinkedHashMap<>();
    private final Map<String, Map<String, Long>> free = new HashMap<>();
    private final Map<String, Map<String, Set<String>>> labels = new HashMap<>();
    private final Map<String, Set<String>> candidates = new HashMap<>();

    Computes(PlainCalls cloud) throws CloudException {
        this.cloud = cloud;
        for (JsonNode row : cloud.list(Api.COMPUTE, "/os-hypervisors/detail", "hypervisors")) {
            byProvider.put(
                    row.path("id").asText(),
                    new Node(
                            row.path("hypervisor_hostname").asText(),
                            row.at("/service/host").asText(),
                            row.path("state").asText().equals("up")
                                    && row.path("status").asText().equals("enabled")));
        }
        for (JsonNode service :
                cloud.get(Api.COMPUTE, "/os-services?binary=nova-compute").path("services")) {
            label(service.path("host").asText(), "zone", service.path("zone").asText());
        }
        for (JsonNode aggregate : cloud.get(Api.COMPUTE, "/os-aggregates").path("aggregates")) {
            for (JsonNode host : aggregate.path("hosts")) {
                label(host.asText(), "aggregate", aggregate.path("name").asText());
                aggregate
                        .path("metadata")
                        .fieldNames()
                        .forEachRemaining(key -> label(
                                host.asText(),
                                "aggregate:" + key,
                                aggregate.path("name").asText()));
            }
        }
    }

    private void label(String host, String level, String label) {
        labels.computeIfAbsent(host, unused -> new HashMap<>())
                .computeIfAbsent(level, unused -> new HashSet<>())
                .add(label);
    }

    /** Of any host, a storage host too. */
    Map<String, Set<String>> labelsOf(String host) {
        var all = new HashMap<>(labels.getOrDefault(host, Map.of()));
        all.put("host", Set.of(host));
        return all;
    }

    /** What Nova asks of Placement for the flavor. */
    static Map<String, Long> demand(JsonNode flavor, boolean onVolume) {
        var demand = new TreeMap<String, Long>();
        boolean dedicated = flavor.at("/extra_specs/hw:cpu_policy").asText().equals("dedicated");
        demand.put(dedicated ? "PCPU" : "VCPU", flavor.path("vcpus").asLong());
        demand.put("MEMORY_MB", flavor.path("ram").asLong());
        demand.put(
                "DISK_GB",
                (onVolume ? 0 : flavor.path("disk").asLong())
                        + flavor.path("OS-FLV-EXT-DATA:ephemeral").asLong()
                        + (flavor.path("swap").asLong() + 1023) / 1024);
        flavor.path("extra_specs").forEachEntry((key, value) -> {
            if (key.startsWith("resources:")) {
                demand.put(key.substring("resources:".length()), value.asLong());
            }
        });
        demand.values().removeIf(amount -> amount <= 0);
        return demand;
    }

    /** Those that it requires, and with a ! those that it forbids. */
    static List<String> traits(JsonNode flavor) {
        return flavor.path("extra_specs")
                .propertyStream()
                .filter(spec -> spec.getKey().startsWith("trait:"))
                .map(spec -> (spec.getValue().asText().equals("forbidden") ? "!" : "")
                        + spec.getKey().substring("trait:".length()))
                .sorted()
                .toList();
    }

    /** The hypervisors that have the flavor's traits and room for one such server. Their room is then known. */
    Set<String> candidates(JsonNode flavor, Map<String, Long> demand) throws CloudException {
        String traits = String.join(",", traits(flavor));
        String query = "resources="
                + PlainCalls.escape(demand.keySet().stream()
                        .map(name -> name + ":" + demand.get(name))
                        .collect(Collectors.joining(",")))
                + (traits.isEmpty() ? "" : "&required=" + PlainCalls.escape(traits));
        if (!candidates.containsKey(query)) {
            var found = new HashSet<String>();
            cloud.get(Api.PLACEMENT, "/allocation_candidates?" + query)
                    .path("provider_summaries")
                    .forEachEntry((provider, summary) -> {
                        Node node = byProvider.get(provider);
                        if (node != null && node.usable()) {
                            found.add(node.name());
                            summary.path("resources")
                                    .forEachEntry((name, amounts) -> free.computeIfAbsent(
                                                    node.name(), unused -> new HashMap<>())
                                            .put(
                                                    name,
                                                    amounts.path("capacity").asLong()
                                                            - amounts.path("used")
                                                                    .asLong()));
                        }
                    });
            candidates.put(query, found);
        }
        return requireNonNull(candidates.get(query));
    }

    /** Whether a hypervisor on which room is about to be freed could take the demand. Its room is then known. */
    boolean couldTake(String hypervisor, JsonNode flavor, Map<String, Long> demand) throws CloudException {
        for (var entry : byProvider.entrySet()) {
            if (entry.getValue().name().equals(hypervisor)
                    && entry.getValue().usable()
                    && has(entry.getKey(), traits(flavor))) {
                JsonNode inventories = cloud.get(
                                Api.PLACEMENT, "/resource_providers/" + entry.getKey() + "/inventories")
                        .path("inventories");
                JsonNode usages = cloud.get(Api.PLACEMENT, "/resource_providers/" + entry.getKey() + "/usages")
                        .path("usages");
                inventories.forEachEntry((name, stock) -> free.computeIfAbsent(hypervisor, unused -> new HashMap<>())
                        .put(
                                name,
                                (long) ((stock.path("total").asLong()
                                                        - stock.path("reserved").asLong())
                                                * stock.path("allocation_ratio").asDouble())
                                        - usages.path(name).asLong()));
                return demand.entrySet().stream()
                        .allMatch(need -> need.getValue()
                                <= inventories
                                        .path(need.getKey())
                                        .path("max_unit")
                                        .asLong());
            }
        }
        return false;
    }

    private boolean has(String provider, List<String> traits) throws CloudException {
        if (traits.isEmpty()) {
            return true;
        }
        var own = cloud.get(Api.PLACEMENT, "/resource_providers/" + provider + "/traits")
                .path("traits")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
        return traits.stream()
                .allMatch(trait -> trait.startsWith("!") ? !own.contains(trait.substring(1)) : own.contains(trait));
    }

    List<Site> sites() {
        return byProvider.values().stream()
                .map(node -> new Site(
                        node.name(), new HashMap<>(free.getOrDefault(node.name(), Map.of())), labelsOf(node.host())))
                .toList();
    }
}
