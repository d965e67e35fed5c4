package org.tiercel.spy.watch;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.tiercel.core.spy.Happening;

/** The guests that run. Callers hold the monitor of {@link Layers}. */
final class Guests {
    record Saved(Pid pid, String serverId) {
        Saved {
            requireNonNull(pid);
            requireNonNull(serverId);
        }
    }

    private final Consumer<Happening> listener;
    private final Map<Pid, String> servers = new HashMap<>();
    /** One server can have two processes for a while. */
    private final Map<String, Integer> counts = new ConcurrentHashMap<>();

    Guests(Consumer<Happening> listener) {
        this.listener = listener;
    }

    /** Needs no monitor. */
    List<String> running() {
        return counts.keySet().stream().sorted().toList();
    }

    List<Pid> processesOf(String serverId) {
        return servers.keySet().stream()
                .filter(pid -> serverId.equals(servers.get(pid)))
                .toList();
    }

    List<Guest> processes() {
        return servers.entrySet().stream()
                .map(entry -> new Guest(entry.getValue(), entry.getKey().number()))
                .toList();
    }

    boolean knows(Pid pid) {
        return servers.containsKey(pid);
    }

    /** Tells nobody, and returns whether the server had no guest before. */
    boolean add(Pid pid, String serverId) {
        return servers.put(pid, serverId) == null && counts.merge(serverId, 1, Integer::sum) == 1;
    }

    void started(Pid pid, String serverId) {
        if (add(pid, serverId)) {
            listener.accept(new Happening.GuestStarted(serverId));
        }
    }

    void exited(Ending ending) {
        String serverId = servers.remove(ending.pid());
        if (serverId != null
                && counts.computeIfPresent(serverId, (id, count) -> count == 1 ? null : count - 1) == null) {
            listener.accept(new Happening.GuestExited(serverId, ending.condition(), ending.detail()));
        }
    }

    List<Saved> save() {
        return servers.entrySet().stream()
                .map(entry -> new Saved(entry.getKey(), entry.getValue()))
                .toList();
    }
}
