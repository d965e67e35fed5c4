package org.tiercel.ingest;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.tiercel.core.Event;
import org.tiercel.core.ServiceId;

/** The services of one bus that are worth a probe. Safe for many threads. */
final class Roster {
    /** A compute that Nova lists is mentioned every few seconds. */
    private static final Duration FORGET = Duration.ofMinutes(2);

    private static final Duration FORGET_VOLUME_SERVICE = Duration.ofHours(1);

    private final Set<ServiceId> rumours = ConcurrentHashMap.newKeySet();
    private final Map<ServiceId, Instant> mentioned = new ConcurrentHashMap<>();
    private final Map<ServiceId, Event.Probe.Outcome> outcomes = new ConcurrentHashMap<>();
    private final Set<ServiceId> asked = ConcurrentHashMap.newKeySet();

    /** Cinder lists these, but not their bus. One that it no longer lists, and that no cast names, is forgotten. */
    void listed(Set<ServiceId> volumeServices) {
        Instant limit = Instant.now().minus(FORGET_VOLUME_SERVICE);
        volumeServices.forEach(service -> {
            if (has(service)) {
                mention(service);
            } else {
                rumours.add(service);
            }
        });
        mentioned
                .entrySet()
                .removeIf(entry -> entry.getKey().binary().equals(ServiceId.VOLUME)
                        && entry.getValue().isBefore(limit));
    }

    /** The services whose queue may be on this bus. */
    List<ServiceId> takeRumours() {
        var taken = List.copyOf(rumours);
        taken.forEach(rumours::remove);
        return taken;
    }

    void mention(ServiceId service) {
        mentioned.put(service, Instant.now());
    }

    boolean has(ServiceId service) {
        return mentioned.containsKey(service);
    }

    Set<ServiceId> services() {
        return mentioned.keySet();
    }

    /** Call it only after a listing, so that an API that is down makes nothing forgotten. */
    void forgetUnmentionedComputes() {
        Instant limit = Instant.now().minus(FORGET);
        mentioned
                .entrySet()
                .removeIf(
                        entry -> entry.getKey().isCompute() && entry.getValue().isBefore(limit));
        outcomes.keySet().retainAll(mentioned.keySet());
        asked.retainAll(mentioned.keySet());
    }

    void ask(ServiceId service) {
        if (has(service)) {
            asked.add(service);
        }
    }

    Set<ServiceId> asked() {
        return asked;
    }

    void probed(Event.Probe probe) {
        outcomes.put(probe.service(), probe.outcome());
    }

    /** Tells of each compute that has been probed whether its loop seems to run. */
    void forEachProbedCompute(BiConsumer<String, Boolean> hostAndAlive) {
        outcomes.forEach((service, outcome) -> {
            if (service.isCompute()) {
                hostAndAlive.accept(
                        service.place(),
                        switch (outcome) {
                            case ANSWERED, UNBOUND, NOT_PINGED -> true;
                            case UNANSWERED, NO_CONSUMER, NO_QUEUE -> false;
                        });
            }
        });
    }
}
