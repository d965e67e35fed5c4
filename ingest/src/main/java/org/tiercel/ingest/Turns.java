package org.tiercel.ingest;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.tiercel.core.ServiceId;

/**
 * Which of a bus's services to probe next: those that were asked for, those that have just begun to fail, the conductor and
 * the schedulers, new ones, and then the one that has waited longest. A choice costs no more on a large bus than on a small one.
 */
final class Turns {
    static final Duration LEAST_PAUSE = Duration.ofMillis(750);
    static final int QUICK_RETRIES = 3;
    private static final Duration COMPARE_EVERY = Duration.ofSeconds(1);

    private final Roster roster;
    private final Duration every;
    private final Set<ServiceId> unprobed = new LinkedHashSet<>();

    /** Oldest first. */
    private final Map<ServiceId, Instant> begun = new LinkedHashMap<>();

    private final Map<ServiceId, Integer> failures = new HashMap<>();
    private final Set<ServiceId> retries = new LinkedHashSet<>();

    /** Their health decides how all the others are judged. */
    private List<ServiceId> central = List.of();

    private Instant comparedAt = Instant.MIN;

    Turns(Roster roster, Duration every) {
        this.roster = roster;
        this.every = every;
    }

    /** @param free whether no probe of it is under way */
    Optional<ServiceId> next(Instant now, Predicate<ServiceId> free) {
        followRoster(now);
        Predicate<ServiceId> ready = free.and(roster::has);
        Predicate<ServiceId> urgent = ready.and(service -> hasWaited(service, LEAST_PAUSE, now));
        return roster.asked().stream()
                .filter(urgent)
                .findFirst()
                .or(() -> retries.stream().filter(urgent).findFirst())
                .or(() -> central.stream()
                        .filter(ready.and(service -> hasWaited(service, every, now)))
                        .findFirst())
                .or(() -> unprobed.stream().filter(ready).findFirst())
                .or(() -> begun.keySet().stream()
                        .takeWhile(service -> hasWaited(service, every, now))
                        .filter(ready.and(service -> !retries.contains(service)))
                        .findFirst());
    }

    private boolean hasWaited(ServiceId service, Duration pause, Instant now) {
        return Due.after(begun.getOrDefault(service, Instant.EPOCH), pause, now);
    }

    private void followRoster(Instant now) {
        var services = roster.services();
        if (services.size() == unprobed.size() + begun.size() && !Due.after(comparedAt, COMPARE_EVERY, now)) {
            return;
        }
        comparedAt = now;
        central = services.stream()
                .filter(service -> !service.isCompute() && !service.binary().equals(ServiceId.VOLUME))
                .toList();
        unprobed.retainAll(services);
        begun.keySet().retainAll(services);
        failures.keySet().retainAll(services);
        retries.retainAll(services);
        services.stream().filter(service -> !begun.containsKey(service)).forEach(unprobed::add);
    }

    void begin(ServiceId service, Instant now) {
        roster.asked().remove(service);
        unprobed.remove(service);
        begun.remove(service);
        begun.put(service, now);
    }

    void end(ServiceId service, boolean good) {
        retries.remove(service);
        if (good) {
            failures.remove(service);
        } else if (failures.merge(service, 1, Integer::sum) <= QUICK_RETRIES) {
            retries.add(service);
        }
    }

    /** In a row, up to its last probe. */
    int failures(ServiceId service) {
        return failures.getOrDefault(service, 0);
    }
}
