package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.tiercel.core.Deadline;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Words;

/**
 * Fits the deadlines of the computes' steps to the cloud. Only a step that a known compute has begun gets one, and the
 * reconciler plans nothing for such a request while it is merely slow.
 */
final class Deadlines {
    /** The news that a request failed can follow the news of its end. */
    private static final Duration SETTLED = Duration.ofSeconds(10);

    /** Longer than the time between two sweeps. A request that is offered twice counts once, as any burst does. */
    private static final Duration RECENT = Duration.ofMinutes(2);

    /** What is known of one step. */
    record Step(Operation operation, String name, UsualTime time) {}

    private final Ledger ledger;
    private final Limits limits;
    private final Upsets upsets;
    private final List<Effect> effects;

    Deadlines(Ledger ledger, Limits limits, List<Effect> effects) {
        this.ledger = ledger;
        this.limits = limits;
        this.effects = effects;
        upsets = new Upsets(ledger);
    }

    /** Empty where only the configured deadline can apply. */
    static Optional<Deadline> at(Scene scene, Limits limits, Operation operation, Position position) {
        return Lap.isAtCompute(position)
                ? scene.ledger().steps.find(key(operation, position.step())).map(step -> deadline(step, limits))
                : Optional.empty();
    }

    private static Deadline deadline(Step step, Limits limits) {
        Duration deadline = step.time().deadline(bounds(step, limits));
        return new Deadline(
                step.operation(),
                step.name(),
                step.time().samples().size(),
                step.time().usual().map(usual -> usual.toMillis() / 1000.0).orElse(null),
                deadline.toSeconds(),
                !deadline.equals(limits.slowAfter(step.operation())));
    }

    private static UsualTime.Bounds bounds(Step step, Limits limits) {
        return limits.learning().bounds(step.operation(), step.name(), limits.slowAfter(step.operation()));
    }

    private static String key(Operation operation, String step) {
        return Ledger.key(Words.of(operation), step);
    }

    /** Call with every step's effects still in their list. */
    void noteFindings() {
        for (Effect effect : effects) {
            if (effect instanceof Effect.Report report) {
                upsets.note(report.change());
            }
        }
    }

    void sweep(Scene scene) {
        upsets.forgetOld(scene.now());
        if (scene.isReplay()) {
            return;
        }
        for (Track track : ledger.tracks.values()) {
            for (Request request : track.requests()) {
                request.end()
                        .map(Mark::at)
                        .filter(end -> scene.passed(end, SETTLED) && !scene.passed(end, RECENT))
                        .ifPresent(end -> learn(scene, track, request, end));
            }
        }
        // All of them, since a restart may have brought other settings.
        ledger.steps.values().forEach(this::show);
    }

    private void learn(Scene scene, Track track, Request request, Instant end) {
        Operation operation = request.operation();
        var laps = Lap.of(track, request, end);
        if (!laps.stream()
                .allMatch(lap -> isInTime(operation, lap) && wasHealthy(scene, track, request, lap.owner()))) {
            return;
        }
        for (Lap lap : laps) {
            Step step = step(operation, lap.step());
            var sample = new UsualTime.Sample(
                    lap.owner().place(), lap.endedAt(), lap.took().toMillis());
            ledger.steps.put(
                    key(operation, lap.step()),
                    new Step(operation, lap.step(), step.time().with(sample, bounds(step, limits))));
        }
    }

    private Step step(Operation operation, String name) {
        return ledger.steps.find(key(operation, name)).orElseGet(() -> new Step(operation, name, UsualTime.UNKNOWN));
    }

    private boolean isInTime(Operation operation, Lap lap) {
        Step step = step(operation, lap.step());
        return lap.took().compareTo(step.time().deadline(bounds(step, limits))) < 0;
    }

    private boolean wasHealthy(Scene scene, Track track, Request request, ServiceId owner) {
        Instant since = request.startedAt();
        return scene.sees(owner)
                && scene.hasMissedNothingSince(owner, since)
                && !scene.ground().isSilenced(owner)
                && Stream.of(track.server().id(), owner.place(), scene.busOf(owner), MassFailure.CLOUD.id())
                        .allMatch(place -> place == null || upsets.wasCalm(place, since, scene.now()));
    }

    private void show(Step step) {
        String key = key(step.operation(), step.name());
        Deadline deadline = deadline(step, limits);
        if (!deadline.equals(ledger.deadlines.get(key))) {
            ledger.deadlines.put(key, deadline);
            effects.add(new Effect.ShowDeadline(key, deadline));
        }
    }
}
