package org.tiercel.rules;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Event.VolumeStep;
import org.tiercel.core.Event.VolumeStep.Kind;
import org.tiercel.core.Evidence;
import org.tiercel.core.RequestTrace;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;

/**
 * One request about a volume or a snapshot.
 *
 * @param steps in the order of their arrival, which for a cast and a notification need not be that of their sending
 */
record VolumeRequest(List<VolumeStep> steps) {
    private static final int MOST_STEPS = 24;

    /** A cast that is sent again starts the wait anew. */
    VolumeRequest with(VolumeStep step) {
        var all = new ArrayList<>(steps);
        if (all.contains(step) || (step.kind() == Kind.ENDED && !isRunning())) {
            return this;
        }
        if (all.size() >= MOST_STEPS) {
            all.remove(all.stream()
                    .skip(1)
                    .filter(old -> old.kind() == step.kind())
                    .findFirst()
                    .orElse(all.get(1)));
        }
        all.add(step);
        return new VolumeRequest(List.copyOf(all));
    }

    VolumeRequest ended(Instant at, String how) {
        return with(first().then(at, Kind.ENDED, Evidence.Source.API, how, null, null));
    }

    VolumeStep first() {
        return steps.get(0);
    }

    VolumeTable.Row row() {
        return VolumeTable.of(first().operation());
    }

    Subject subject() {
        return last(Kind.CAST).orElse(first()).subject();
    }

    String key() {
        return subject().id() + "/" + Words.of(first().operation()) + "/" + first().requestId();
    }

    Optional<VolumeStep> last(Kind kind) {
        for (int place = steps.size() - 1; place >= 0; place--) {
            if (steps.get(place).kind() == kind) {
                return Optional.of(steps.get(place));
            }
        }
        return Optional.empty();
    }

    boolean has(Kind kind) {
        return last(kind).isPresent();
    }

    boolean isRunning() {
        return !has(Kind.ENDED);
    }

    Instant lastNewsAt() {
        return steps.stream().map(VolumeStep::at).reduce(Instant.MIN, Patience::later);
    }

    /** The step at which it stands. Work that has begun goes back to waiting only by a reschedule. */
    VolumeStep position() {
        var cast = last(Kind.CAST);
        return last(Kind.BEGUN)
                .filter(begun -> cast.filter(
                                sent -> isScheduler(sent.owner()) && sent.at().isAfter(begun.at()))
                        .isEmpty())
                .or(() -> cast)
                .orElse(first());
    }

    /** A cast names a cluster's queue, where a notification names only one member. */
    @Nullable
    ServiceId owner() {
        return last(Kind.CAST)
                .map(VolumeStep::owner)
                .filter(receiver -> !isScheduler(receiver))
                .orElse(position().owner());
    }

    static boolean isScheduler(@Nullable ServiceId service) {
        return service != null && service.binary().equals(ServiceId.VOLUME_SCHEDULER);
    }

    /** The process that last took it, where a receipt showed that. The broker may give a dead one's cast to the next. */
    @Nullable
    String worker() {
        return steps.stream()
                .flatMap(step -> Stream.ofNullable(step.worker()))
                .reduce((earlier, later) -> later)
                .orElse(null);
    }

    Map<String, String> details() {
        var details = new TreeMap<String, String>();
        steps.forEach(step -> step.details().forEach(details::putIfAbsent));
        return details;
    }

    List<Evidence> timeline() {
        return steps.stream()
                .map(step -> new Evidence(step.at(), step.source(), describe(step)))
                .sorted(Comparator.comparing(Evidence::at))
                .toList();
    }

    private static String describe(VolumeStep step) {
        return switch (step.kind()) {
            case CAST -> step.name() + " was cast to " + step.owner();
            case FOUND -> "Cinder lists it as " + step.name();
            case BEGUN, ENDED -> step.owner() == null ? step.name() : step.owner() + ": " + step.name();
        };
    }

    RequestTrace trace() {
        ServiceId owner = owner();
        return new RequestTrace(
                first().requestId(),
                first().operation(),
                subject(),
                isRunning() ? RequestTrace.State.RUNNING : RequestTrace.State.ENDED,
                last(Kind.ENDED).orElse(position()).name(),
                owner == null ? null : owner.id(),
                first().at(),
                last(Kind.ENDED).map(VolumeStep::at).orElse(null),
                timeline(),
                details().get("project_id"),
                Spans.of(this, last(Kind.ENDED).map(VolumeStep::at).orElse(null)),
                null);
    }

    /** Puts what lies ahead of a clock that went back before the gap that this makes. */
    VolumeRequest rewound(Instant now) {
        Instant before = now.minus(Patience.LIVE);
        return new VolumeRequest(steps.stream()
                .map(step -> step.then(
                        Patience.earlier(step.at(), before),
                        step.kind(),
                        step.source(),
                        step.name(),
                        step.owner(),
                        step.worker()))
                .toList());
    }
}
