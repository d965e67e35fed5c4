package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import org.tiercel.core.Event;
import org.tiercel.core.Finding;
import org.tiercel.core.ServiceId;

/**
 * All the detectors, as one function from the ledger and an event to effects. There is no clock, client or thread
 * inside: the same events always give the same findings, with the same ids.
 */
public final class Detectors {
    private static final Duration SWEEP_EVERY = Duration.ofMinutes(1);

    /** So many rounds may come between two ticks. In a storm of deaths, the rest wait for the next one. */
    private static final int MOST_HURRIED = 20;

    private final Ledger ledger;
    private final List<Effect> effects = new ArrayList<>();
    private final Timekeeper time;
    private final Attention attention;
    private final Findings findings;
    private final Tracks tracks;
    private final Slots slots;
    private final RequestDetector requests;
    private final VolumeDetector volumes;
    private final LayerDetector services;
    private final ProcessDetector processes;
    private final GuestDetector guests;
    private final HostDetector hosts;
    private final Peers peers;
    private final Refusals refusals;
    private final Reports reports;
    private final AuditDetector audit;
    private final BlindSpots blindSpots;
    private final MassFailure massFailure;
    private final Deadlines deadlines;
    private Instant sweptAt = Instant.MIN;
    private int hurried;

    public Detectors(Ledger ledger, Limits limits) {
        this.ledger = ledger;
        var layers = new Layers(ledger, effects);
        var pulses = new Pulses(ledger);
        attention = new Attention(ledger, pulses);
        time = new Timekeeper(ledger);
        findings = new Findings(ledger, effects);
        tracks = new Tracks(ledger, effects);
        slots = new Slots(ledger);
        requests = new RequestDetector(ledger, limits, tracks, findings, effects);
        volumes = new VolumeDetector(ledger, limits, findings, effects);
        services = new LayerDetector(ledger, findings, layers, effects);
        processes = new ProcessDetector(ledger, findings, layers, effects);
        guests = new GuestDetector(ledger, findings, effects);
        peers = new Peers(ledger, findings, effects);
        hosts = new HostDetector(ledger, limits, findings, layers, peers);
        refusals = new Refusals(ledger, findings);
        reports = new Reports(ledger, pulses, processes, guests, refusals);
        audit = new AuditDetector(ledger, findings, effects);
        blindSpots = new BlindSpots(ledger, findings);
        deadlines = new Deadlines(ledger, limits, effects);
        massFailure = new MassFailure(ledger, limits, findings);
    }

    /** Should it throw, the effects that the ledger already counts as done come with the next step. */
    public List<Effect> step(Event event) {
        if (event instanceof Event.Tick late && time.isOvertaken(late)) {
            return List.of();
        }

        if (event instanceof Event.Tick tick) {
            tick(time.tick(tick));
            tracks.publish();
        } else if (take(event) && hurried++ < MOST_HURRIED) {
            time.between(event.at()).ifPresent(this::judge);
            tracks.publish();
        }
        audit.overhear();
        deadlines.noteFindings();
        var due = List.copyOf(effects);
        effects.clear();
        return due;
    }

    /** Has the next round judge the places at rest too, which must change nothing. */
    void lookEverywhere() {
        attention.lookEverywhere();
    }

    /** @return whether it is news that must not wait for the next tick */
    private boolean take(Event event) {
        audit.see(event);
        slots.see(event);
        volumes.take(event);
        if (event instanceof Event.Progress progress) {
            progress(progress);
        } else if (event instanceof Event.Reading reading) {
            tracks.change(reading.serverId(), track -> Readings.read(track, reading));
            guests.read(reading);
            return requests.isUrgent();
        } else if (event instanceof Event.Heartbeat beat) {
            services.mention(beat.service(), beat.bus(), beat.at());
            ledger.lives.put(
                    beat.service().id(),
                    ledger.livesOf(beat.service())
                            .heard(beat.worker(), beat.at())
                            .reported(beat.at(), beat.timeoutMillis()));
        } else if (event instanceof Event.Probe probe) {
            probed(probe);
        } else if (event instanceof Event.Registration registration) {
            register(registration);
        } else if (event instanceof Event.Sight sight) {
            blindSpots.sight(sight);
            return requests.isUrgent() && Sources.isBus(sight.source().id());
        } else if (event instanceof Event.Spied spied) {
            var before = ledger.guests.get(spied.report().host());
            boolean death = reports.take(spied);
            audit.guestsWere(spied.report().host(), before);
            return death;
        } else if (event instanceof Event.Peered peered && !peered.askedAt().isAfter(peered.at())) {
            peers.answer(peered);
        } else if (event instanceof Event.Forged forged) {
            refusals.forged(forged);
        } else if (event instanceof Event.Fenced fence) {
            hosts.fenced(fence, new Scene(ledger, fence.at(), List.of()).ground());
            return true;
        } else if (event instanceof Event.Silenced silenced
                && ledger.silences
                        .find(Ledger.ONLY)
                        .filter(known -> known.version() > silenced.version())
                        .isEmpty()) {
            ledger.silences.put(Ledger.ONLY, silenced);
        }
        return false;
    }

    private void progress(Event.Progress event) {
        tracks.change(event.server().id(), track -> Following.follow(track, event));
        if (event instanceof Event.Cast cast) {
            services.mention(cast.receiver(), cast.bus(), cast.at());
            ledger.traffic.put(
                    cast.receiver().id(), ledger.trafficOf(cast.receiver()).cast(cast));
        } else if (event instanceof Event.Receipt receipt) {
            services.mention(receipt.service(), null, receipt.at());
            heard(receipt.service(), receipt.worker(), receipt.at());
            ledger.traffic.put(
                    receipt.service().id(), ledger.trafficOf(receipt.service()).receipt(receipt));
        }
    }

    private void probed(Event.Probe probe) {
        services.mention(probe.service(), probe.bus(), probe.at());
        if (probe.beganAt().isAfter(probe.at())) {
            return; // The clock went back meanwhile.
        }
        var probing = Probing.after(ledger.probes.get(probe.service().id()), probe, ledger.answers.get(probe.bus()));
        ledger.probes.put(probe.service().id(), probing);
        if (probing.isWitness()) {
            ledger.answers.put(probe.bus(), probing);
        }
    }

    private void heard(ServiceId service, String worker, Instant at) {
        ledger.lives.put(service.id(), ledger.livesOf(service).heard(worker, at));
    }

    private void register(Event.Registration registration) {
        ServiceId service = ServiceId.compute(registration.service().host());
        services.mention(service, null, registration.at());
        var known = ledger.registrations.get(service.id());
        if (known == null || registration.at().isAfter(known.at())) {
            ledger.registrations.put(service.id(), registration);
        }
    }

    private void tick(Scene scene) {
        hurried = 0;

        tracks.dropTheFuture(scene.now());
        blindSpots.tick(scene);
        judge(scene);
        guests.tick(scene);
        audit.tick(scene);
        if (scene.passed(sweptAt, SWEEP_EVERY) || sweptAt.isAfter(scene.now())) {
            sweptAt = scene.now();
            deadlines.sweep(scene);
            tracks.forgetOld(scene.now());
            services.forgetOld(scene);
            hosts.forgetOld(scene).forEach(host -> processes.forget(host, any -> true, scene.now()));
            audit.forgetOld(scene.now());
            refusals.sweep(scene.now());
            findings.repeatOld(scene.now());
        }
    }

    /** From the lowest layer up, since each accounts for those above it. */
    private void judge(Scene scene) {
        attention.begin(scene);
        var hostRound = hosts.tick(scene, attention);
        attention.followUp();
        var accounted = new HashSet<ServiceId>();
        var troubles = new ArrayList<>(hostRound.troubles());
        troubles.addAll(processes.tick(scene, attention.processes(scene.ground()), accounted));
        var round = requests.tick(scene, slots.tick(scene.now()));
        var ofVolumes = volumes.tick(scene, round);
        var failures = new ArrayList<>(round.failing());
        failures.addAll(services.tick(scene, attention.services(), round.waiting(), accounted));
        troubles.stream()
                .filter(this::isNewFailure)
                .forEach(trouble -> failures.add(new MassFailure.Failure(
                        trouble.subject(), trouble.owner(), trouble.why().reason(), scene.now())));
        // The brake must reach the reconciler before the findings that set it off.
        massFailure.tick(scene, failures, hostRound.mass());
        troubles.forEach(trouble ->
                findings.raise(trouble.subject(), trouble.why(), trouble.affected(round.waiting()), scene.now()));
        requests.open(round.confirmed(), scene.now());
        volumes.open(ofVolumes, scene.now());
        attention.end(scene);
    }

    private boolean isNewFailure(Trouble trouble) {
        Finding.Reason reason = trouble.why().reason();
        return reason.kind() == Finding.Kind.FAILED_LAYER
                && findings.open(trouble.subject(), reason)
                        .filter(open -> Findings.isSameStory(open.reason(), reason))
                        .isEmpty();
    }
}
