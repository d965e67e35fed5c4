package org.tiercel.rules;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Evidence;
import org.tiercel.core.Operation;
import org.tiercel.rules.Mark.Kind;

/**
 * One request for one server.
 *
 * @param id null where no message or action has given it, as for a build request found in a listing
 * @param marks never empty, oldest first
 */
record Request(Operation operation, @Nullable String id, List<Mark> marks) {
    private static final Comparator<Mark> ORDER =
            Comparator.comparing(Mark::at).thenComparing(Mark::kind).thenComparing(Mark::name);

    OperationTable.Row row() {
        return OperationTable.of(operation);
    }

    /** A server is created once, so a build needs no id to be recognised. */
    boolean is(Operation otherOperation, @Nullable String otherId) {
        if (id != null && id.equals(otherId)) {
            return OperationTable.areAlike(operation, otherOperation)
                    || isScheduled(operation, otherOperation)
                    || isScheduled(otherOperation, operation);
        }
        boolean theOneBuild = operation == Operation.CREATE && (id == null || otherId == null);
        return operation == otherOperation && (theOneBuild || Objects.equals(id, otherId));
    }

    /** The scheduler's part is taken for a build's, until something else shows which operation it served. */
    private static boolean isScheduled(Operation seeming, Operation real) {
        return seeming == Operation.CREATE && OperationTable.of(real).beginsAtConductor();
    }

    /** As the more exact of two operations that it {@link #is}. */
    Request knownAs(Operation other) {
        return OperationTable.of(other).covers(operation) || isScheduled(operation, other)
                ? new Request(other, id, marks)
                : this;
    }

    /** Of a mark and its repeats, the earliest stays. */
    Request with(@Nullable String knownId, Mark mark) {
        var merged = new ArrayList<>(marks);
        merged.removeIf(old -> old.repeats(mark) && old.at().isAfter(mark.at()));
        if (last(old -> old.repeats(mark) && !old.at().isAfter(mark.at())).isEmpty()) {
            merged.add(mark);
        }
        merged.sort(ORDER);
        return new Request(operation, id == null ? knownId : id, List.copyOf(merged));
    }

    Instant startedAt() {
        return marks.get(0).at();
    }

    Instant lastNewsAt() {
        return marks.get(marks.size() - 1).at();
    }

    Optional<Mark> last(Predicate<Mark> test) {
        for (int place = marks.size() - 1; place >= 0; place--) {
            if (test.test(marks.get(place))) {
                return Optional.of(marks.get(place));
            }
        }
        return Optional.empty();
    }

    boolean has(Kind kind) {
        for (Mark mark : marks) {
            if (mark.is(kind)) {
                return true;
            }
        }
        return false;
    }

    /** Whether the bus showed it beyond doubt. The scheduler also works for moves, so its part does not count. */
    boolean isWitnessed() {
        for (Mark mark : marks) {
            if (mark.is(Kind.CAST, Kind.STARTED) || (mark.is(Kind.RECEIPT) && mark.onCompute())) {
                return true;
            }
        }
        return false;
    }

    boolean isCertain() {
        return isWitnessed() || has(Kind.LISTED);
    }

    /** Whether there is more to it than an end, or a scheduler's call. */
    boolean exists() {
        return isCertain() || has(Kind.TASK);
    }

    Optional<Mark> castToCompute() {
        Mark furthest = null;
        for (Mark mark : marks) {
            if (mark.is(Kind.CAST) && mark.onCompute() && (furthest == null || isFurther(mark, furthest))) {
                furthest = mark;
            }
        }
        return Optional.ofNullable(furthest);
    }

    private boolean isFurther(Mark cast, Mark other) {
        return Comparator.comparingInt(this::hopOf)
                        .thenComparingInt(Mark::attempt)
                        .thenComparing(Mark::at)
                        .compare(cast, other)
                > 0;
    }

    /** Which of its row's hops the mark belongs to. */
    int hopOf(Mark mark) {
        return mark.is(Kind.CAST) ? row().hopOfCast(mark.name(), mark.onCompute()) : row().hopShownBy(mark.name());
    }

    /** The compute has handed the build back, and no other has been chosen yet. */
    Optional<Mark> handedBack() {
        int attempts = castToCompute().map(Mark::attempt).orElse(0);
        return last(mark -> mark.name().equals(OperationTable.RESCHEDULE_CAST) && mark.attempt() >= attempts);
    }

    /** Its own end, as opposed to one that follows from what else befell the server. */
    Optional<Mark> end() {
        return last(mark -> mark.is(Kind.CLEARED, Kind.OVER)).or(this::finish);
    }

    private Optional<Mark> finish() {
        Instant attemptBegan =
                castToCompute().filter(cast -> cast.attempt() > 1).map(Mark::at).orElse(Instant.MIN);
        return handedBack().isPresent() || has(Kind.LINGERS)
                ? Optional.empty()
                : last(mark -> mark.is(Kind.FINISHED) && mark.at().isAfter(attemptBegan));
    }

    List<Evidence> timeline() {
        return marks.stream().map(Mark::evidence).toList();
    }
}
