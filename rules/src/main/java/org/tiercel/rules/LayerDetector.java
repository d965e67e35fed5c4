package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Command;
import org.tiercel.core.Event;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Layer;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;
import org.tiercel.core.spy.Watched;

/** Follows the health of each service, and reports those that are down, deaf or silent. */
final class LayerDetector {

    private static final Duration MENTION_STEP = Duration.ofMinutes(1);

    /** In one round. More would delay the pings that a request's finding waits for. */
    private static final int MOST_PINGS = 10;

    private final Ledger ledger;
    private final Findings findings;
    private final Layers layers;
    private final List<Effect> effects;

    LayerDetector(Ledger ledger, Findings findings, Layers layers, List<Effect> effects) {
        this.effects = effects;
        this.ledger = ledger;
        this.findings = findings;
        this.layers = layers;
    }

    void mention(ServiceId service, @Nullable String bus, Instant at) {
        var known = ledger.services.get(service.id());
        if (known == null
                || (bus != null && !bus.equals(known.bus()))
                || Patience.passed(known.mentionedAt(), MENTION_STEP, at)) {
            ledger.services.put(
                    service.id(), new Ledger.Presence(service, bus == null && known != null ? known.bus() : bus, at));
        }
    }

    /**
     * @param accounted the computes of which a spy has said all that there is to say
     * @return the services that have just failed
     */
    List<MassFailure.Failure> tick(
            Scene scene,
            List<Ledger.Presence> services,
            Map<ServiceId, List<Subject>> waiting,
            Set<ServiceId> accounted) {
        Ground ground = scene.ground();
        var failures = new ArrayList<MassFailure.Failure>();
        int pings = 0;
        for (Ledger.Presence presence : services) {
            ServiceId service = presence.id();
            var probing = scene.probing(service);
            var down = scene.calledDown(service);
            if (accounted.contains(service)) {
                resolve(service, "a layer beneath it accounts for this", scene.now());
                continue;
            }
            if (scene.isReplay() || !scene.sees(service) || (probing.isEmpty() && presence.bus() != null)) {
                continue;
            }
            Layer layer = show(service, probing, down, ground);

            boolean listens = probing.filter(Probing::isGood).isPresent();
            boolean works = down.isEmpty()
                    ? listens || probing.isEmpty()
                    : listens && down.get().service().forcedDown();
            String over = works ? "it works again" : excuse(service, ground);
            if (over != null) {
                resolve(service, over, scene.now());
                continue;
            }
            // On a large bus a service's turn comes once in minutes, in which it may have been restarted.
            if (!listens && probing.filter(known -> isStale(known, scene)).isPresent()) {
                if (mayHaveChanged(probing.orElseThrow()) && pings++ < MOST_PINGS) {
                    effects.add(new Effect.Ask(new Command.Ping(scene.now(), service)));
                }
                continue;
            }
            Reason reason = listens && isExcused(scene, layer, probing.orElseThrow())
                    ? null
                    : diagnose(scene, service, probing, down.isPresent());
            if (reason != null) {
                var subject = new Subject(Subject.Type.SERVICE, service.id(), service.toString());
                if (findings.open(subject.type(), subject.id()).isEmpty()
                        && probing.filter(Probing::everGood).isPresent()) {
                    failures.add(new MassFailure.Failure(subject, service, reason, scene.now()));
                }
                var affected = Trouble.shown(waiting.getOrDefault(service, List.of()).stream());
                findings.raise(subject, explain(scene, service, reason), affected, scene.now());
            }
        }
        return failures;
    }

    private static boolean isStale(Probing probing, Scene scene) {
        return scene.passed(probing.last().at(), Patience.SILENCE);
    }

    /** One that is reported already, and has shown no life since, can wait for its turn. */
    private boolean mayHaveChanged(Probing failing) {
        ServiceId service = failing.last().service();
        return findings.open(Subject.Type.SERVICE, service.id()).isEmpty()
                || ledger.livesOf(service).wasHeardAfter(failing.last().at());
    }

    /** Leaves a finding that rests on a spy's word. */
    private void resolve(ServiceId service, String how, Instant now) {
        findings.open(Subject.Type.SERVICE, service.id())
                .filter(open -> Findings.isSameStory(open.reason(), Reason.SERVICE_DOWN))
                .ifPresent(open -> findings.resolve(open, how, now));
    }

    /** Why a service that does not work needs no finding of its own. */
    private @Nullable String excuse(ServiceId service, Ground ground) {
        if (ground.isRetired(service)) {
            return "it was disabled";
        }
        if (ground.isSilenced(service)
                || (service.isOfCinder() && ground.isSilenced(service.host(), service.binary()))) {
            return "it was silenced";
        }
        if (service.isCompute()
                && findings.open(Subject.Type.SERVICE, service.id()).isEmpty()
                && ground.hasJustReturned(service, Patience.HANDOVER)) {
            return "its host has just come back";
        }
        if (service.isCompute()) {
            return ground.process(service)
                    .filter(process ->
                            process.seen().condition().lives() && !process.answered() && process.end() != null)
                    .filter(process -> !ground.scene().passed(process.foundAt(), Patience.HANDOVER))
                    .map(starting -> "it is starting")
                    .orElse(null);
        }
        var workers = ground.workersOf(service);
        boolean explained = !workers.isEmpty()
                && workers.stream()
                        .allMatch(worker -> worker.is(Watched.Condition.STOPPED)
                                || ground.isSilenced(
                                        worker.host(), worker.seen().layer())
                                || ground.isHostInDoubt(worker.host())
                                || findings.open(Subject.Type.SERVICE, worker.id())
                                        .isPresent());
        return explained ? "a layer beneath it accounts for this" : null;
    }

    /** Nova can call a compute down that listens: it has just started, or its reports wait for the conductor. */
    private static boolean isExcused(Scene scene, Layer layer, Probing probing) {
        boolean conductorWorks = scene.probing(
                        ServiceId.conductor(probing.last().bus()))
                .filter(conductor -> conductor.isGood()
                        && !isStale(conductor, scene)
                        && scene.passed(conductor.since(), Patience.UNWITNESSED))
                .isPresent();
        return !conductorWorks || !scene.passed(Patience.later(layer.since(), probing.since()), Patience.SILENCE);
    }

    private @Nullable Reason diagnose(Scene scene, ServiceId service, Optional<Probing> probing, boolean down) {
        if (probing.filter(Probing::isUnbound).isPresent()) {
            // Twice in a row, because two replies can pass each other.
            return probing.get().isRepeated() ? Reason.SERVICE_DEAF : null;
        }
        if (!scene.bus(service, bus -> bus.hasSettled(scene.now()) && !mayBeReconnecting(probing, bus, scene))) {
            return null;
        }
        boolean longFailing = probing.filter(known -> !known.isGood()
                        && Patience.passed(
                                known.since(), Patience.SILENCE, known.last().at())
                        && scene.hasMissedNothingSince(service, scene.now().minus(Patience.SILENCE)))
                .isPresent();
        if (down) {
            // A single ping can time out on a busy compute that Nova calls down only because the conductor is away.
            boolean certain = probing.isEmpty()
                    || probing.get().isGood()
                    || probing.get().last().consumers() == 0;
            return certain || longFailing ? Reason.SERVICE_DOWN : null;
        }
        if (!longFailing) {
            return null;
        }
        boolean reports = ledger.livesOf(service).wasHeardAfter(scene.now().minus(Patience.SILENCE.dividedBy(2)));
        return reports && service.isCompute() ? Reason.SERVICE_DEAF : Reason.SERVICE_SILENT;
    }

    /** The broker may have been away for as long as Tiercel was, and this service has not answered since. */
    private static boolean mayBeReconnecting(Optional<Probing> probing, Sighting bus, Scene scene) {
        return !bus.hasLongBeenClear(scene.now())
                && probing.filter(known -> known.everGood()
                                && !known.isGood()
                                && known.answeredAt().isBefore(bus.last().since()))
                        .isPresent();
    }

    private Explanation explain(Scene scene, ServiceId service, Reason reason) {
        var probing = scene.probing(service);
        var evidence = new ArrayList<Evidence>();
        probing.map(Probing::evidence).ifPresent(evidence::add);
        ledger.registrations.find(service.id()).map(Scene::evidence).ifPresent(evidence::add);
        Lives lives = ledger.livesOf(service);
        if (!lives.all().isEmpty()) {
            evidence.add(
                    new Evidence(lives.lastHeard(), Evidence.Source.RECEIPT, service + " was last heard on the bus"));
        }
        String symptom = probing.map(known -> switch (known.last().outcome()) {
                    case UNBOUND -> "its queue " + service.queue() + " has lost its binding, so messages to it vanish";
                    case NO_CONSUMER -> "its queue " + service.queue() + " has no consumer";
                    case NO_QUEUE -> "its queue " + service.queue() + " does not exist";
                    case UNANSWERED -> "it answers no ping";
                    case ANSWERED -> "it answers pings, so its reports do not reach the database";
                    case NOT_PINGED -> "its queue still has a consumer";
                })
                .orElse("it has not been heard on any bus");
        String restart = "Restart " + service + ".";
        return switch (reason) {
            case SERVICE_DOWN ->
                new Explanation(
                        reason,
                        service + " is down",
                        "Nova calls it down, and " + symptom,
                        "Start or restart " + service
                                + ", or disable it if this is planned. Its guests may still be running.",
                        evidence);
            case SERVICE_DEAF ->
                new Explanation(
                        reason,
                        service + " is up but deaf",
                        "it is alive, but " + symptom,
                        restart + " It then declares and binds its queue again.",
                        evidence);
            default ->
                new Explanation(
                        reason,
                        service + " is not responding",
                        symptom,
                        "See whether it runs and can reach the broker. If it hangs, restart it.",
                        evidence);
        };
    }

    private Layer show(ServiceId service, Optional<Probing> probing, Optional<Event.Registration> down, Ground ground) {
        var process = ground.process(service);
        // What its predecessor answered says nothing of a new process.
        Instant ended = process.map(Incarnation::end).map(Incarnation.End::at).orElse(Instant.MIN);
        var own = probing.filter(known -> known.last().beganAt().isAfter(ended));
        boolean good = own.filter(Probing::isGood).isPresent();
        boolean forced = down.filter(known -> known.service().forcedDown()).isPresent();
        String heard = own.map(known -> Words.of(known.last().outcome())).orElse("not-heard");
        String detail = down.isEmpty() ? heard : heard + (forced ? "; it is forced down" : "; Nova calls it down");
        // Nova's word on a compute that is forced down never changes, so its spy's must do.
        boolean up = good && (down.isEmpty() || (forced && process.isPresent() && ground.isAttended(service.place())));
        return layers.show(
                service.id(),
                service.binary(),
                service.isCompute() ? service.place() : null,
                up ? Layer.State.UP : Layer.State.SUSPECT,
                detail,
                ground.scene().now());
    }

    /** Nova's list mentions every compute, and probes the other services, so one that nothing mentions was removed. */
    void forgetOld(Scene scene) {
        Duration unmentioned = MENTION_STEP.multipliedBy(5);
        for (Ledger.Presence presence : ledger.services.values()) {
            ServiceId service = presence.id();
            boolean watched = scene.sees(service)
                    && scene.hasMissedNothingSince(service, scene.now().minus(unmentioned))
                    && ledger.sights
                            .find(Sources.API)
                            .filter(api -> scene.passed(api.last().since(), unmentioned))
                            .isPresent();
            if (watched && scene.passed(presence.mentionedAt(), unmentioned)) {
                findings.resolve(Subject.Type.SERVICE, service.id(), "the cloud no longer lists it", scene.now());
                Stream.of(
                                ledger.services,
                                ledger.probes,
                                ledger.registrations,
                                ledger.lives,
                                ledger.traffic,
                                ledger.voices)
                        .forEach(table -> table.remove(service.id()));
                layers.forget(service.id());
            }
        }
    }
}
