package org.tiercel.reconciler;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.Migration;

/** What a host that has returned may still hold of the servers that were evacuated from it. */
final class Leftovers {
    private record Guests(String run, List<String> ids) {}

    private final Surroundings around;
    private final Map<String, Guests> guests = new ConcurrentHashMap<>();

    Leftovers(Surroundings around) {
        this.around = around;
    }

    /** Few heartbeats list the guests, so this is called at every round. */
    void listen(Set<String> hosts) {
        guests.keySet().retainAll(hosts);
        hosts.forEach(host -> around.spies().heard(host).ifPresent(beat -> {
            if (beat.guestIds() != null) {
                guests.put(host, new Guests(beat.run(), beat.guestIds()));
            } else {
                guests.computeIfPresent(host, (same, known) -> known.run().equals(beat.run()) ? known : null);
            }
        }));
    }

    /** What the host's readmission must wait for. */
    Optional<String> awaited(String host) throws CloudException {
        var evacuations = around.hosts().migrationsOfHost(host).stream()
                .filter(migration -> migration.isEvacuation() && host.equals(migration.source()))
                .toList();
        if (evacuations.stream().anyMatch(Migration::isUnderWay)) {
            return Optional.of("for its evacuations to end");
        }
        if (evacuations.stream().anyMatch(migration -> migration.status().equals("done"))) {
            return Optional.of(
                    "for its nova-compute to clean up after the evacuations, which it does only as it starts");
        }
        boolean hasGuests =
                around.spies().heard(host).filter(beat -> beat.guests() > 0).isPresent();
        if (hasGuests && !evacuations.isEmpty() && !guests.containsKey(host)) {
            return Optional.of("for its spy to list its guests");
        }
        var running = guests.getOrDefault(host, new Guests("", List.of())).ids();
        for (Migration evacuation : evacuations) {
            String id = evacuation.serverId();
            if (running.contains(id)
                    && around.hosts()
                            .resident(id)
                            .filter(found -> host.equals(found.server().host()))
                            .isEmpty()) {
                return Optional.of("for the old guest of the evacuated server " + Words.printable(id) + " to end");
            }
        }
        return Optional.empty();
    }
}
