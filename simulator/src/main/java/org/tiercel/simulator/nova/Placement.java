package org.tiercel.simulator.nova;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Which host holds resources for which server. */
public final class Placement {
    public record Allocation(String host, String projectId, String userId) {}

    private final Map<String, Allocation> byServer = new HashMap<>();
    private final Map<String, Set<String>> byHost = new HashMap<>();

    public Optional<Allocation> of(String serverId) {
        return Optional.ofNullable(byServer.get(serverId));
    }

    /** The servers that the host holds resources for. */
    public Set<String> on(String host) {
        return Collections.unmodifiableSet(byHost.getOrDefault(host, Set.of()));
    }

    /** @return whether there was one */
    public boolean free(String serverId) {
        Allocation freed = byServer.remove(serverId);
        return freed != null && requireNonNull(byHost.get(freed.host())).remove(serverId);
    }

    public void claim(String serverId, Allocation allocation) {
        free(serverId);
        byServer.put(serverId, allocation);
        byHost.computeIfAbsent(allocation.host(), host -> new HashSet<>()).add(serverId);
    }
}
