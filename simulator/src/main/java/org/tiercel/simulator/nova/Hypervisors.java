package org.tiercel.simulator.nova;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.tiercel.core.Words;

/** The guests that really run. They outlive nova-compute, and know nothing of the database. */
public final class Hypervisors {
    private static final List<String> STEPS = List.of("spawn", "spawned", "destroy", "power-off", "power-on", "reboot");

    /** Is told on the loop's thread, and must not call the cloud. */
    @FunctionalInterface
    public interface Watcher {
        void changed(String serverId, String host, boolean runs);
    }

    private record Waiter(Life life, String serverId, Runnable resume) {}

    private final Map<String, String> hostByGuest = new HashMap<>();
    private final Map<String, List<Waiter>> holds = new HashMap<>();
    private Watcher watcher = (serverId, host, runs) -> {};

    /** It is first told of the guests that run now. */
    public void watch(Watcher newWatcher) {
        watcher = newWatcher;
        hostByGuest.forEach((serverId, host) -> watcher.changed(serverId, host, true));
    }

    /** The host of each, by its server's id. */
    public Map<String, String> guests() {
        return Map.copyOf(hostByGuest);
    }

    public void hold(String step) {
        holds.putIfAbsent(known(step), new ArrayList<>());
    }

    /** The servers whose requests wait there. */
    public List<String> held(String step) {
        return holds.getOrDefault(known(step), List.of()).stream()
                .filter(waiter -> !waiter.life().isOver())
                .map(Waiter::serverId)
                .toList();
    }

    public void release(String step) {
        List<Waiter> waiters = holds.remove(known(step));
        if (waiters != null) {
            waiters.forEach(waiter -> waiter.life().after(Duration.ZERO, waiter.resume()));
        }
    }

    /** Goes on at once, unless the step is held. */
    void pass(String step, Life life, String serverId, Runnable resume) {
        List<Waiter> waiters = holds.get(step);
        if (waiters == null) {
            resume.run();
        } else {
            waiters.add(new Waiter(life, serverId, resume));
        }
    }

    void startGuest(String serverId, String host) {
        hostByGuest.put(serverId, host);
        watcher.changed(serverId, host, true);
    }

    void stopGuest(String serverId) {
        String host = hostByGuest.remove(serverId);
        if (host != null) {
            watcher.changed(serverId, host, false);
        }
    }

    Power power(String serverId) {
        return hostByGuest.containsKey(serverId) ? Power.RUNNING : Power.SHUTDOWN;
    }

    private static String known(String step) {
        if (!STEPS.contains(step)) {
            throw new IllegalArgumentException("there is no step " + Words.printable(step) + "; there are " + STEPS);
        }
        return step;
    }
}
