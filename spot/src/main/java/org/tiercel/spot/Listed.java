package org.tiercel.spot;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.cloud.Resident;

/**
 * A server as Nova shows it.
 *
 * @param powered whether its compute last saw its guest run
 * @param hints its metadata whose keys begin with {@code tiercel:}, with the keys in lower case
 */
record Listed(
        String id,
        String name,
        String projectId,
        String flavor,
        int vcpus,
        @Nullable String host,
        String vmState,
        @Nullable String task,
        boolean powered,
        boolean locked,
        boolean onVolume,
        Map<String, String> hints) {

    static final String BID = Resident.HINT + "bid";
    static final String STOP_PRICE = Resident.HINT + "stop-price";

    private static final Set<String> WITH_A_GUEST = Set.of("active", "resized", "rescued");
    private static final Set<String> TAKING_METADATA = Set.of("active", "paused", "suspended", "stopped");

    static Listed of(JsonNode row) {
        var hints = row.path("metadata")
                .propertyStream()
                .filter(item -> key(item).startsWith(Resident.HINT))
                // Two spellings of one key make a value that is no number.
                .collect(Collectors.toUnmodifiableMap(
                        Listed::key, item -> item.getValue().asText(), (one, other) -> one + " and " + other));
        return new Listed(
                row.path("id").asText(),
                row.path("name").asText(),
                row.path("tenant_id").asText(),
                row.at("/flavor/original_name").asText(),
                row.at("/flavor/vcpus").asInt(1),
                row.path("OS-EXT-SRV-ATTR:host").textValue(),
                row.path("OS-EXT-STS:vm_state").asText(),
                row.path("OS-EXT-STS:task_state").textValue(),
                row.path("OS-EXT-STS:power_state").asInt() == 1,
                row.path("locked").asBoolean(),
                row.path("image").isTextual(),
                hints);
    }

    private static String key(Map.Entry<String, JsonNode> item) {
        return item.getKey().strip().toLowerCase(Locale.ROOT);
    }

    static Listed deleted(String id) {
        return new Listed(id, id, "", "", 0, null, "deleted", null, false, false, false, Map.of());
    }

    boolean hasBid() {
        return hints.containsKey(BID) && !vmState.equals("deleted");
    }

    boolean runs() {
        return powered && host != null && WITH_A_GUEST.contains(vmState);
    }

    /** Whether Nova would take a snapshot or a stop. */
    boolean isIdle() {
        return task == null && vmState.equals("active");
    }

    /** Whether Nova would take a change of its metadata, and no task, such as a rebuild, may be changing it too. */
    boolean takesMetadata() {
        return task == null && TAKING_METADATA.contains(vmState);
    }
}
