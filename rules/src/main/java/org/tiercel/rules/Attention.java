package org.tiercel.rules;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.tiercel.core.Event;
import org.tiercel.core.ServiceId;
import org.tiercel.core.spy.Watched.Condition;

/**
 * Chooses the places, such as hosts, whose layers a round must judge. It leaves out those at rest: all was well when
 * they were last judged, no wait is running, and nothing that their judgement reads has changed since. To judge them
 * would change nothing, so none of this is stored, and the first round after a restore takes every place.
 */
final class Attention {
    private final Ledger ledger;
    private final Pulses pulses;

    private Set<String> stirred = new HashSet<>();
    private SortedSet<String> places = new TreeSet<>();

    /** Places at rest of which only the host itself is judged: its beat is late, or a peer's is. */
    private Set<String> glanced = new HashSet<>();

    private boolean everywhere = true;
    private Instant judgedAt = Instant.MIN;
    private List<View> views = List.of();

    /** What every place's judgement takes from a source that is in sight. */
    private record View(String source, Optional<Instant> since) {}

    Attention(Ledger ledger, Pulses pulses) {
        this.ledger = ledger;
        this.pulses = pulses;
        ledger.receptions.observe((host, before, after) -> stirred.add(host));
        ledger.vigils.observe((host, before, after) -> stirred.add(host));
        ledger.witnesses.observe((host, before, after) -> stirred.add(host));
        ledger.fences.observe((host, before, after) -> stirred.add(host));
        ledger.guests.observe((host, before, after) -> stirred.add(host));
        follow(ledger.processes, Incarnation::host);
        follow(ledger.doubts, Event.Peered::target);
        follow(ledger.services, presence -> presence.id().place());
        follow(ledger.probes, probing -> probing.last().service().place());
        follow(ledger.registrations, registration -> registration.service().host());
        ledger.silences.observe((only, before, after) -> lookEverywhere());
        ledger.pulses.observe((host, before, after) -> {
            if (before == null || after == null || !after.addresses().equals(before.addresses())) {
                stirred.add(host);
            }
            everywhere |= after == null; // The cloud may have become a small one.
        });
    }

    private <V> void follow(Ledger.Table<V> table, Function<V, String> place) {
        table.observe((key, before, after) -> stirred.add(place.apply(requireNonNull(after == null ? before : after))));
    }

    void lookEverywhere() {
        everywhere = true;
    }

    void begin(Scene scene) {
        var seen = views(scene);
        if (everywhere || scene.now().isBefore(judgedAt) || !seen.equals(views)) {
            ledger.pulses.forEach((host, pulse) -> stirred.add(host));
            ledger.processes.forEach((key, process) -> stirred.add(process.host()));
            ledger.services.forEach((id, presence) -> stirred.add(presence.id().place()));
        }
        // Until the round has ended, since one that throws leaves places unjudged.
        everywhere = true;
        judgedAt = scene.now();
        views = seen;
        Instant latest = ledger.sights
                .find(Sources.SPIES)
                .map(spies -> Patience.later(spies.last().at(), scene.now()))
                .orElse(scene.now());
        ledger.pulses.forEach((host, pulse) -> {
            if (pulse.wavers(latest)) {
                glanced.add(host);
            }
        });
        sharedServices().forEach(presence -> stirred.add(presence.id().place()));
        places = new TreeSet<>(stirred);
        stirred = new HashSet<>();
    }

    private List<View> views(Scene scene) {
        var seen = new ArrayList<View>();
        for (String source : Stream.concat(scene.sources().stream(), Stream.of(Sources.SPIES))
                .toList()) {
            boolean bus = Sources.isBus(source);
            seen.add(new View(
                    source,
                    ledger.sights
                            .find(source)
                            .filter(sighting -> sighting.isClear(scene.now()))
                            .map(sighting -> bus ? sighting.last().since() : Instant.EPOCH)));
        }
        return seen;
    }

    private List<Ledger.Presence> sharedServices() {
        return ledger.services.notStartingWith(ServiceId.COMPUTE + ":");
    }

    /** Adds a host to the round that has begun. */
    void glanceAt(String host) {
        glanced.add(host);
    }

    /** Once the hosts are judged: where that has changed anything, their layers must be judged too. */
    void followUp() {
        places.addAll(stirred);
    }

    /** These three, of the round's places and in order. */
    List<Pulse> pulses() {
        return Stream.concat(places.stream(), glanced.stream().filter(host -> !places.contains(host)))
                .sorted()
                .flatMap(host -> ledger.pulses.find(host).stream())
                .toList();
    }

    List<Incarnation> processes(Ground ground) {
        return places.stream()
                .flatMap(host -> ground.processesOf(host).stream())
                .toList();
    }

    List<Ledger.Presence> services() {
        var services = new ArrayList<Ledger.Presence>();
        places.forEach(
                host -> ledger.services.find(ServiceId.compute(host).id()).ifPresent(services::add));
        services.addAll(sharedServices());
        return services;
    }

    void end(Scene scene) {
        var silenced = new HashSet<String>();
        ledger.silences
                .find(Ledger.ONLY)
                .ifPresent(known -> known.silences().stream()
                        .filter(silence -> scene.now().isBefore(silence.endsAt()))
                        .forEach(silence -> silenced.add(silence.host())));
        for (String place : places) {
            boolean atRest = !silenced.contains(place) && isAtRest(place, scene);
            if (!atRest) {
                stirred.add(place);
            }
            pulses.judged(place, atRest);
        }
        var late = new HashSet<String>();
        for (String host : glanced) {
            Pulse pulse = ledger.pulses.get(host);
            if (pulse != null && !places.contains(host)) {
                boolean wavers = pulse.wavers(scene.now());
                pulses.judged(host, !wavers);
                if (wavers) {
                    late.add(host);
                }
            }
        }
        glanced = late;
        everywhere = false;
    }

    private boolean isAtRest(String place, Scene scene) {
        Ground ground = scene.ground();
        var compute = ServiceId.compute(place);
        if (isFailing(compute) || scene.calledDown(compute).isPresent()) {
            return false;
        }
        Pulse pulse = ledger.pulses.get(place);
        var processes = ground.processesOf(place);
        if (pulse == null) {
            return processes.isEmpty();
        }
        return !pulse.wavers(scene.now())
                && ground.isAttended(place)
                && ledger.fences.get(place) == null
                && ledger.doubts.startingWith(Ledger.key(place, "")).isEmpty()
                && processes.stream().allMatch(process -> isAtRest(process, scene));
    }

    private boolean isAtRest(Incarnation process, Scene scene) {
        return (process.is(Condition.RUNNING) || process.is(Condition.STALLED))
                && !isFailing(process.service())
                && (scene.busOf(process.service()) == null || !scene.ground().hasJustChanged(process));
    }

    private boolean isFailing(ServiceId service) {
        Probing probing = ledger.probes.get(service.id());
        return probing != null && !probing.isGood();
    }
}
