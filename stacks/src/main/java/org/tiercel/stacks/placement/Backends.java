package org.tiercel.stacks.placement;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.openstack.PlainCalls;
import org.tiercel.openstack.PlainCalls.Api;
import org.tiercel.stacks.placement.Problem.Site;

/** Cinder's back ends. A new volume cannot name one, so only those count that a volume type and a zone single out. */
final class Backends {
    static final String GIGABYTES = "VOLUME_GB";
    private static final long ENDLESS = 1L << 40;

    private record Backend(String name, String label, String zone, boolean usable, long free) {}

    private final Map<String, Backend> backends = new TreeMap<>();
    private final List<JsonNode> types;

    Backends(PlainCalls cloud) throws CloudException {
        var services = new HashMap<String, JsonNode>();
        cloud.get(Api.BLOCK_STORAGE, "/os-services?binary=cinder-volume")
                .path("services")
                .forEach(row -> services.put(row.path("host").asText(), row));
        for (JsonNode pool : cloud.get(Api.BLOCK_STORAGE, "/scheduler-stats/get_pools?detail=true")
                .path("pools")) {
            String name = pool.path("name").asText().replaceFirst("#.*", "");
            JsonNode service = services.getOrDefault(name, MissingNode.getInstance());
            JsonNode stats = pool.path("capabilities");
            long free = stats.path("free_capacity_gb").asText().matches("infinite|unknown")
                    ? ENDLESS
                    : (long) (stats.path("free_capacity_gb").asDouble()
                            - stats.path("total_capacity_gb").asDouble()
                                    * stats.path("reserved_percentage").asDouble()
                                    / 100);
            boolean usable = service.path("state").asText().equals("up")
                    && service.path("status").asText().equals("enabled");
            backends.merge(
                    name,
                    new Backend(
                            name,
                            stats.path("volume_backend_name").asText(),
                            service.path("zone").asText(),
                            usable,
                            free),
                    (one, other) -> one.free() >= other.free() ? one : other);
        }
        types = cloud.list(Api.BLOCK_STORAGE, "/types", "volume_types");
    }

    /**
     * The type that leads to each back end that can be chosen.
     *
     * @param wanted the template's own type; empty for any
     */
    Map<String, String> candidates(String wanted) {
        var chosen = new HashMap<String, String>();
        for (JsonNode type : types) {
            String label = type.at("/extra_specs/volume_backend_name").asText();
            if (wanted.isEmpty()
                    || wanted.equals(type.path("name").asText())
                    || wanted.equals(type.path("id").asText())) {
                backends.values().stream()
                        .filter(backend -> label.isEmpty() || label.equals(backend.label()))
                        .collect(Collectors.groupingBy(Backend::zone))
                        .values()
                        .stream()
                        .filter(inZone -> inZone.size() == 1 && inZone.get(0).usable())
                        .forEach(inZone -> chosen.merge(
                                inZone.get(0).name(),
                                type.path("name").asText(),
                                BinaryOperator.minBy(Comparator.naturalOrder())));
            }
        }
        return chosen;
    }

    List<Site> sites(Computes computes) {
        return backends.values().stream()
                .map(backend -> {
                    var labels = new HashMap<>(computes.labelsOf(backend.name().replaceFirst("@.*", "")));
                    labels.put("zone", Set.of(backend.zone()));
                    return new Site(backend.name(), new HashMap<>(Map.of(GIGABYTES, backend.free())), labels);
                })
                .toList();
    }
}
