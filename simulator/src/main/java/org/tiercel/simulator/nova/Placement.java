package org.tiercel.simulator.nova;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Which host holds resources for which server. */
public final class Placement {
    public record Allocation(String host, String projectId, String userId) {}

    private final Map<String, Allocation> byServer = new HashMap<>();

    public Optional<Allocation> of(String serverId) {
        return Optional.ofNullable(byServer.get(serverId));
    }

    public Map<String, Allocation> all() {
        return Map.copyOf(byServer);
    }

    /** @return whether there was one */
    public boolean free(String serverId) {
        return byServer.remove(serverId) != null;
    }

    public void claim(String serverId, Allocation allocation) {
        byServer.put(serverId, allocation);
    }

    /** How many servers each host holds resources for. */
    Map<String, Long> load() {
        return byServer.values().stream().collect(Collectors.groupingBy(Allocation::host, Collectors.counting()));
    }
}
