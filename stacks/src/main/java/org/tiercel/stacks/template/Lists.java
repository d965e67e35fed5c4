package org.tiercel.stacks.template;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Set;
import org.tiercel.core.BadInput;

/**
 * The properties that hold lists. Anything else in their place must never reach a driver: a rule that is read as empty
 * lets everyone in.
 */
public final class Lists {
    private static final Set<String> OF_NAMES = Set.of("security_groups", "dns_nameservers");
    private static final Set<String> OF_MAPPINGS = Set.of(
            "networks",
            "fixed_ips",
            "block_device_mapping_v2",
            "rules",
            "ingress",
            "egress",
            "volumes",
            "tags",
            "allocation_pools",
            "host_routes",
            "allowed_address_pairs");

    private Lists() {}

    static boolean holdsOne(String property) {
        return OF_NAMES.contains(property) || OF_MAPPINGS.contains(property);
    }

    /** One value stands for a list of one, but an empty mapping for none. */
    static JsonNode of(JsonNode value) {
        return Document.JSON.arrayNode().addAll(value.isObject() && value.isEmpty() ? List.of() : Document.list(value));
    }

    /** Passes over what still waits for a resource, so it serves both before and after. */
    public static void check(JsonNode properties) throws BadInput {
        for (var field : properties.properties()) {
            boolean ofMappings = OF_MAPPINGS.contains(field.getKey());
            JsonNode list = field.getValue();
            boolean sound = list.isArray()
                    && list.valueStream()
                            .filter(Deferred::isKnown)
                            .allMatch(entry -> ofMappings ? entry.isObject() : entry.isTextual() || entry.isNumber());
            if (holdsOne(field.getKey()) && !sound && !Deferred.isCall(list)) {
                throw new BadInput(
                        "%s must be a list of %s.".formatted(field.getKey(), ofMappings ? "mappings" : "names"));
            }
        }
    }
}
