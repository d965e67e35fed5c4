package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.tiercel.core.Event;
import org.tiercel.core.ServiceId;

/**
 * All the detectors, as one function from the ledger and an event to effects. There is no clock, client or thread
 * inside: the same events always give the same findings, with the same ids.
 */
public final class Detectors {
    private static final Duration SWEEP_EVERY = Duration.ofMinutes(1);

    private final Ledger ledger;
    private final List<Effect> effects = new ArrayList<>();
    private final Findings findings;
    private final Tracks tracks;
    private final Slots slots;
    private final RequestDetector requests;
    private final LayerDetector layers;
    private final BlindSpots blindSpots;
    private final MassFailure massFailure;
    private Instant sweptAt = Instant.MIN;

    public Detectors(Ledger ledger, Limits limits) {
        this.ledger = ledger;
        findings = new Findings(ledger, effects);
        tracks = new Tracks(ledger, effects);
        slots = new Slots(ledger);
        requests = new RequestDetector(ledger, limits, tracks, findings, effects);
        layers = new LayerDetector(ledger, findings, effects);
        blindSpots = new BlindSpots(ledger, findings);
        massFailure = new MassFailure(ledger, limits, findings);
    }

    /** Should it throw, the effects that the ledger already counts as done come with the next step. */
    public List<Effect> step(Event event) {
        slots.see(event);
        if (event instanceof Event.Progress progress) {
            progress(progress);
        } else if (event instanceof Event.Reading reading) {
            tracks.change(reading.serverId(), track -> Following.read(track, reading));
        } else if (event instanceof Event.Heartbeat beat) {
            layers.mention(beat.service(), beat.bus(), beat.at());
            heard(beat.service(), beat.worker(), beat.at());
        } else if (event instanceof Event.Probe probe) {
            layers.mention(probe.service(), probe.bus(), probe.at());
            ledger.probes.put(
                    probe.service().id(),
                    Probing.after(ledger.probes.get(probe.service().id()), probe));
        } else if (event instanceof Event.Registration registration) {
            register(registration);
        } else if (event instanceof Event.Sight sight) {
            blindSpots.sight(sight);
        } else if (event instanceof Event.Tick tick) {
            tick(new Scene(ledger, tick.at(), tick.sources()));
        }
        var due = List.copyOf(effects);
        effects.clear();
        return due;
    }

    private void progress(Event.Progress event) {
        tracks.change(event.server().id(), track -> Following.follow(track, event));
        if (event instanceof Event.Cast cast) {
            layers.mention(cast.receiver(), cast.bus(), cast.at());
            ledger.traffic.put(
                    cast.receiver().id(), ledger.trafficOf(cast.receiver()).cast(cast));
        } else if (event instanceof Event.Receipt receipt) {
            layers.mention(receipt.service(), null, receipt.at());
            heard(receipt.service(), receipt.worker(), receipt.at());
            ledger.traffic.put(
                    receipt.service().id(), ledger.trafficOf(receipt.service()).receipt(receipt));
        }
    }

    private void heard(ServiceId service, String worker, Instant at) {
        ledger.lives.put(service.id(), ledger.livesOf(service).heard(worker, at));
    }

    private void register(Event.Registration registration) {
        ServiceId service = ServiceId.compute(registration.service().host());
        layers.mention(service, null, registration.at());
        var known = ledger.registrations.get(service.id());
        if (known == null || registration.at().isAfter(known.at())) {
            ledger.registrations.put(service.id(), registration);
        }
    }

    private void tick(Scene scene) {
        blindSpots.tick(scene);
        var round = requests.tick(scene, slots.tick(scene.now()));
        var failures = new ArrayList<>(round.failing());
        failures.addAll(layers.tick(scene, round.waiting()));
        // The brake must reach the reconciler before the findings that set it off.
        massFailure.tick(scene, failures);
        requests.open(round.confirmed(), scene.now());
        if (scene.passed(sweptAt, SWEEP_EVERY)) {
            sweptAt = scene.now();
            tracks.forgetOld(scene.now());
            layers.forgetOld(scene);
            findings.repeatOld(scene.now());
        }
    }
}
