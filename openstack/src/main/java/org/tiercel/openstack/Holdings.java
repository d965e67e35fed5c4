package org.tiercel.openstack;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.tiercel.core.cloud.Allocation;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.Provider;

/** Gathers what some consumers hold in Placement, and on whose hosts. */
final class Holdings {
    private final Rest rest;
    private final Map<String, List<Allocation>> byConsumer = new LinkedHashMap<>();
    private final Map<String, Provider> providers = new LinkedHashMap<>();

    Holdings(Rest rest) {
        this.rest = rest;
    }

    void read(String consumerId) throws CloudException {
        if (byConsumer.containsKey(consumerId) || !rest.has(Service.PLACEMENT)) {
            return;
        }
        NovaJson answer = rest.allocationsOf(consumerId);
        JsonNode root = answer.root();
        String type = root.path("consumer_type").asText("unknown");
        var held = new ArrayList<Allocation>();
        for (var one : answer.object("allocations").properties()) {
            held.add(new Allocation(
                    consumerId,
                    one.getKey(),
                    Rows.resources(one.getValue()),
                    Rows.generation(root),
                    root.path("project_id").textValue(),
                    root.path("user_id").textValue(),
                    type.equals("unknown") ? null : type));
            readProvider(one.getKey());
        }
        byConsumer.put(consumerId, held);
    }

    /** Whether Placement was asked at all. */
    boolean isRead() {
        return !byConsumer.isEmpty();
    }

    List<Allocation> allocations() {
        return byConsumer.values().stream().flatMap(List::stream).toList();
    }

    List<Provider> providers() {
        return List.copyOf(providers.values());
    }

    List<String> hosts() {
        return providers.values().stream()
                .flatMap(provider -> Stream.ofNullable(provider.host()))
                .distinct()
                .toList();
    }

    /** A compute's provider has the id of its hypervisor. Names will not do: they need not be the host's. */
    private void readProvider(String id) throws CloudException {
        if (providers.containsKey(id)) {
            return;
        }
        NovaJson shown = rest.get(Service.PLACEMENT, "/resource_providers/" + OpenStack.segment(id));
        String rootId = shown.text(shown.root(), "root_provider_uuid");
        NovaJson hypervisor = rest.getIfThere(Service.COMPUTE, "/os-hypervisors/" + OpenStack.segment(rootId))
                .orElse(null);
        String host = hypervisor == null
                ? null
                : hypervisor.text(hypervisor.object("hypervisor").path("service"), "host");
        providers.put(id, Rows.provider(shown, shown.root(), host));
    }
}
