package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Layer;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;

/** Follows the health of each service, and reports those that are down, deaf or silent. */
final class LayerDetector {
    private static final int AFFECTED_SHOWN = 100;
    private static final Duration MENTION_STEP = Duration.ofMinutes(1);

    private final Ledger ledger;
    private final Findings findings;
    private final List<Effect> effects;

    LayerDetector(Ledger ledger, Findings findings, List<Effect> effects) {
        this.ledger = ledger;
        this.findings = findings;
        this.effects = effects;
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

    /** @return the services that have just failed */
    List<MassFailure.Failure> tick(Scene scene, Map<ServiceId, List<Subject>> waiting) {
        var failures = new ArrayList<MassFailure.Failure>();
        for (Ledger.Presence presence : ledger.services.values()) {
            ServiceId service = presence.id();
            var probing = scene.probing(service);
            var down = scene.calledDown(service);
            if (scene.isReplay() || !scene.sees(service) || (probing.isEmpty() && presence.bus() != null)) {
                continue;
            }
            Layer layer = show(service, probing, down.isPresent(), scene.now());
            boolean disabled = ledger.registrations
                    .find(service.id())
                    .filter(known -> known.service().disabled())
                    .isPresent();
            boolean listens = probing.filter(Probing::isGood).isPresent();
            boolean works = down.isEmpty()
                    ? listens || probing.isEmpty()
                    : listens && down.get().service().forcedDown();
            if (disabled || works) {
                findings.resolve(
                        Subject.Type.SERVICE,
                        service.id(),
                        disabled ? "it was disabled" : "it works again",
                        scene.now());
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
                var affected = waiting.getOrDefault(service, List.of()).stream()
                        .limit(AFFECTED_SHOWN)
                        .toList();
                findings.raise(subject, explain(scene, service, reason), affected, scene.now());
            }
        }
        return failures;
    }

    /** Nova can call a compute down that listens: it has just started, or its reports wait for the conductor. */
    private static boolean isExcused(Scene scene, Layer layer, Probing probing) {
        boolean conductorWorks = scene.probing(
                        ServiceId.conductor(probing.last().bus()))
                .filter(conductor -> conductor.isGood() && scene.passed(conductor.since(), Patience.UNWITNESSED))
                .isPresent();
        return !conductorWorks || !scene.passed(Patience.later(layer.since(), probing.since()), Patience.SILENCE);
    }

    private @Nullable Reason diagnose(Scene scene, ServiceId service, Optional<Probing> probing, boolean down) {
        if (probing.filter(Probing::isUnbound).isPresent()) {
            // Twice in a row, because two replies can pass each other.
            return probing.get().since().isBefore(probing.get().last().beganAt()) ? Reason.SERVICE_DEAF : null;
        }
        if (!scene.bus(service, bus -> bus.hasSettled(scene.now()))) {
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

    private Layer show(ServiceId service, Optional<Probing> probing, boolean down, Instant now) {
        boolean good = probing.filter(Probing::isGood).isPresent();
        String heard = probing.map(known -> Words.of(known.last().outcome())).orElse("not-heard");
        String detail = down ? heard + "; Nova calls it down" : heard;
        Layer.State state = good && !down ? Layer.State.UP : Layer.State.SUSPECT;
        Layer old = ledger.layers.get(service.id());
        Instant since = old != null && old.state() == state ? old.since() : now;
        var layer = new Layer(
                service.id(), service.binary(), service.isCompute() ? service.place() : null, state, detail, since);
        if (!layer.equals(old)) {
            ledger.layers.put(service.id(), layer);
            effects.add(new Effect.ShowLayer(service.id(), layer));
        }
        return layer;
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
                findings.resolve(Subject.Type.SERVICE, service.id(), "Nova no longer lists it", scene.now());
                Stream.of(
                                ledger.services,
                                ledger.probes,
                                ledger.registrations,
                                ledger.lives,
                                ledger.traffic,
                                ledger.layers)
                        .forEach(table -> table.remove(service.id()));
                effects.add(new Effect.ShowLayer(service.id(), null));
            }
        }
    }
}
