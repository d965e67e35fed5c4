package org.tiercel.rules;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Command;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Ids;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.spy.Watched;
import org.tiercel.core.spy.Watched.Condition;

/** Follows the processes that spies watch, and reports those that have died or are wedged. */
final class ProcessDetector {
    /** A debugger or a checkpoint may stop a process for a moment. */
    private static final Duration FROZEN = Duration.ofSeconds(2);

    private final Ledger ledger;
    private final Findings findings;
    private final Layers layers;
    private final ProcessLayers health;
    private final List<Effect> effects;

    /** By host, the living layers of its last beat, while to see them again would change nothing. */
    private final Map<String, List<Watched>> unchanged = new HashMap<>();

    ProcessDetector(Ledger ledger, Findings findings, Layers layers, List<Effect> effects) {
        this.ledger = ledger;
        this.findings = findings;
        this.layers = layers;
        this.effects = effects;
        health = new ProcessLayers(ledger, layers);
        ledger.processes.observe((key, before, after) ->
                unchanged.remove(requireNonNull(after == null ? before : after).host()));
    }

    /**
     * Takes an entry of the spy's log.
     *
     * @return whether a death has just become certain
     */
    boolean logged(String host, Watched news, Instant at, boolean live, Instant now) {
        Incarnation known = ledger.processes.get(Ledger.key(host, news.layer()));
        if (known != null && known.isPast(news)) {
            recall(host, news, at, now);
            return false;
        }
        return see(host, news, at, live, now);
    }

    private boolean see(String host, Watched news, Instant at, boolean live, Instant now) {
        String key = Ledger.key(host, news.layer());
        Incarnation before = ledger.processes.get(key);
        Incarnation after = Incarnation.after(before, host, news, at, live);
        ledger.processes.put(key, after);
        if (before != null && !before.seen().process().equals(after.seen().process())) {
            if (before.seen().condition().died()) {
                recall(host, before.seen(), before.since(), now);
            }
            resolve(
                    after,
                    after.is(Condition.ABSENT) ? "its host has restarted" : "another process has taken its place",
                    now);
        }
        return after.live() && after.seen().condition().died() && !after.equals(before);
    }

    boolean seeAll(String host, List<Watched> all, Instant at) {
        if (all.equals(unchanged.get(host))) {
            return false;
        }
        boolean death = false;
        for (Watched layer : all) {
            death |= see(host, layer, at, true, at);
        }
        var names = all.stream().map(Watched::layer).collect(Collectors.toSet());
        forget(host, process -> !names.contains(process.seen().layer()), at);
        if (!all.isEmpty() && all.stream().allMatch(layer -> isKnownToLive(host, layer))) {
            unchanged.put(host, all);
        }
        return death;
    }

    private boolean isKnownToLive(String host, Watched layer) {
        Incarnation known = ledger.processes.get(Ledger.key(host, layer.layer()));
        return known != null
                && known.live()
                && layer.condition().lives()
                && known.seen().equals(layer);
    }

    /** Puts on record a death that was over before Tiercel heard of it, and so needs nobody's attention now. */
    void recall(String host, Watched past, Instant at, Instant now) {
        String key = Ledger.key(host, past.layer());
        Incarnation known = ledger.processes.get(key);
        if (known == null
                || !past.condition().died()
                || known.told().equals(past.process())
                || known.seen().process().equals(past.process())
                || new Scene(ledger, now, List.of()).ground().isSilenced(host, past.layer())) {
            return;
        }
        ledger.processes.put(key, known.telling(past.process()));
        var dead = Incarnation.after(null, host, past, at, false);
        Finding finding = ProcessWords.exited(dead)
                .about(Ids.of("f", dead.id(), past.process()), dead.subject(), null, List.of(), at);
        findings.record(finding.resolved(now, "another process had taken its place before Tiercel heard of it"), now);
    }

    void note(String host, String layer, Evidence news) {
        String key = Ledger.key(host, layer);
        ledger.processes.find(key).ifPresent(process -> ledger.processes.put(key, process.noting(news)));
    }

    void forget(String host, Predicate<Incarnation> test, Instant now) {
        for (Incarnation process : ledger.processes.startingWith(Ledger.key(host, ""))) {
            if (test.test(process)) {
                ledger.processes.remove(Ledger.key(host, process.seen().layer()));
                resolve(process, "it is no longer watched", now);
                layers.forget(process.id());
            }
        }
    }

    private boolean isReported(Incarnation process) {
        return findings.open(Subject.Type.SERVICE, process.id())
                .filter(open -> open.reason() == Reason.PROCESS_EXITED || open.reason() == Reason.PROCESS_WEDGED)
                .isPresent();
    }

    private void resolve(Incarnation process, String how, Instant now) {
        if (isReported(process)) {
            findings.resolve(Subject.Type.SERVICE, process.id(), how, now);
        }
    }

    /** @param accounted gains each compute of which nothing more is to be said from the bus */
    List<Trouble> tick(Scene scene, List<Incarnation> processes, Set<ServiceId> accounted) {
        // An upgrade may restart every compute.
        boolean fewStart = processes.stream()
                        .filter(process -> process.service().isCompute()
                                && process.isStarting()
                                && scene.ground().hasJustChanged(process))
                        .count()
                <= Peers.MOST_EARLY_PINGS;
        var troubles = new ArrayList<Trouble>();
        for (Incarnation known : processes) {
            Ground ground = scene.ground();
            Incarnation process = !known.answered()
                            && known.seen().condition().lives()
                            && ground.hasAnsweredSince(known.service(), known.foundAt())
                    ? known.answering()
                    : known;
            var why = diagnose(process, ground);
            if (health.show(process, why, isReported(process), ground)) {
                accounted.add(process.service());
            }
            String excuse = excuse(process, ground);
            if (why.isPresent() && excuse == null) {
                troubles.add(new Trouble(process.subject(), why.get(), effectsOf(process, scene), process.service()));
            } else if (excuse != null) {
                resolve(process, excuse, scene.now());
            } else if (!isStillDead(process, ground)) {
                process = isOutlived(process, ground) ? process.outlived() : process;
                resolve(process, ProcessWords.recovery(process, ground), scene.now());
            }
            if (why.filter(found -> found.reason() == Reason.PROCESS_EXITED).isPresent()) {
                process = process.telling(process.seen().process());
            }
            ledger.processes.put(Ledger.key(process.host(), process.seen().layer()), process);
            if (fewStart || !process.isStarting()) {
                pingIfUnsure(process, why.isPresent(), scene);
            }
        }
        return troubles;
    }

    /** Its spy may have gone since, but nothing says that it runs again. */
    private static boolean isStillDead(Incarnation process, Ground ground) {
        return process.seen().condition().died() && ground.isGone(process);
    }

    /** Whether a successor answers that the spy has not told of, and whose own failure the bus must then show. */
    private boolean isOutlived(Incarnation process, Ground ground) {
        return !process.seen().condition().lives()
                && !ground.isGone(process)
                && (isReported(process) || !ground.isAttended(process.host()));
    }

    private @Nullable String excuse(Incarnation process, Ground ground) {
        if (ground.isSilenced(process.host(), process.seen().layer())) {
            return "it was silenced";
        }
        if (ground.isRetired(process.service())) {
            return "it was disabled";
        }
        boolean hostFailed = ground.isHostInDoubt(process.host())
                && (ground.fence(process.host()).isPresent()
                        || ledger.vigils
                                .find(process.host())
                                .filter(vigil -> vigil.verdict() != null
                                        || vigil.isTogether(ground.scene().now()))
                                .isPresent());
        return hostFailed ? "its host has failed, which is the one finding" : null;
    }

    private Optional<Explanation> diagnose(Incarnation process, Ground ground) {
        if (!process.live() || !ground.isCurrent(process.host())) {
            return Optional.empty();
        }
        if (isStillDead(process, ground)) {
            return Optional.of(ProcessWords.exited(process));
        }
        return process.seen().condition().lives() && isWedged(process, ground.scene())
                ? Optional.of(ProcessWords.wedged(process, ground.scene()))
                : Optional.empty();
    }

    private boolean isWedged(Incarnation process, Scene scene) {
        ServiceId service = process.service();
        if (process.is(Condition.FROZEN)) {
            return scene.passed(process.since(), FROZEN) && !scene.ground().hasAnsweredSince(service, process.since());
        }
        // A compute with many guests takes minutes to start listening, and a restart would only begin that again.
        boolean started = process.answered()
                || (process.is(Condition.STALLED) && scene.passed(process.since(), Patience.SILENCE));
        Ground ground = scene.ground();
        // The outage that cut a spy off may have cut its compute off too, which takes longer to reconnect.
        if (!service.isCompute()
                || !started
                || ground.hasJustReturned(service, Patience.UNWITNESSED)
                || !scene.sees(service)
                || !scene.bus(service, bus -> bus.hasSettled(scene.now()))) {
            return false;
        }
        boolean reported = findings.open(Subject.Type.SERVICE, process.id())
                .filter(open -> open.reason() == Reason.PROCESS_WEDGED)
                .isPresent();
        return scene.probing(service)
                .filter(probing -> !probing.isGood()
                        && !probing.isUnbound()
                        && !scene.passed(probing.last().at(), Patience.SILENCE))
                .filter(probing -> (reported || probing.last().consumers() == 0)
                        ? ground.busCarries(probing)
                        : probing.busWorked())
                .filter(probing -> reported
                        || (probing.last().consumers() > 0 && (process.is(Condition.STALLED) || probing.isRepeated()))
                        || (Patience.passed(
                                        probing.since(),
                                        Patience.SILENCE,
                                        probing.last().at())
                                && scene.bus(service, bus -> bus.hasLongBeenClear(scene.now()))))
                .isPresent();
    }

    /** A compute that has just stalled, started or missed a ping is worth a ping ahead of its turn. */
    private void pingIfUnsure(Incarnation process, boolean reported, Scene scene) {
        String bus = scene.busOf(process.service());
        boolean failing = process.answered()
                && process.seen().condition().lives()
                && scene.probing(process.service())
                        .filter(probing -> !probing.isGood() && !scene.passed(probing.since(), Patience.RESTART))
                        .isPresent();
        if (bus != null && !reported && (scene.ground().hasJustChanged(process) || failing)) {
            effects.add(new Effect.Ask(new Command.Ping(scene.now(), process.service())));
            if (!process.isStarting()) {
                effects.add(new Effect.Ask(new Command.Ping(scene.now(), ServiceId.conductor(bus))));
            }
        }
    }

    /** A shared service that no longer answers, where this was one of its processes. */
    private List<Subject> effectsOf(Incarnation process, Scene scene) {
        return Stream.of(ServiceId.CONDUCTOR, ServiceId.SCHEDULER)
                .filter(process.seen().layer()::startsWith)
                .flatMap(binary -> ledger.services.startingWith(binary + ":").stream())
                .map(Ledger.Presence::id)
                .filter(shared -> scene.probing(shared)
                        .filter(probing -> !probing.isGood())
                        .isPresent())
                .map(shared -> new Subject(Subject.Type.SERVICE, shared.id(), shared.toString()))
                .toList();
    }
}
