package org.tiercel.rules;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.rules.Mark.Kind;

/**
 * How far a request has come.
 *
 * @param step the task state that goes with it
 * @param owner who has the request, or should have it; null where that is unknown
 * @param worker the owner's process, where its receipt was seen
 * @param since when the request last moved
 */
record Position(
        Phase phase,
        String step,
        @Nullable ServiceId owner,
        @Nullable String worker,
        Instant since) {
    enum Phase {
        /** The API took it; no cast is known. */
        ACCEPTED,
        /** It was cast to the owner, which has not begun it. */
        SENT,
        /** The conductor and the scheduler have it. */
        SCHEDULING,
        WORKING
    }

    static Position of(Request request) {
        var row = OperationTable.of(request.operation());
        String step = request.last(mark -> mark.is(Kind.TASK) && row.accepted().contains(mark.name()))
                .map(Mark::name)
                .orElse(row.accepted().get(0));
        return request.handedBack()
                .map(cast -> at(Phase.SCHEDULING, step, cast))
                .or(() -> working(request, row, step))
                .or(() -> request.castToCompute().map(cast -> at(Phase.SENT, step, cast)))
                .or(() -> scheduling(request, step))
                .or(() -> request.last(mark -> mark.is(Kind.CAST)).map(cast -> at(Phase.SENT, step, cast)))
                .or(() -> request.last(mark -> mark.is(Kind.LISTED) && mark.onCompute())
                        .map(listed -> at(Phase.SENT, step, listed)))
                .orElseGet(() -> new Position(Phase.ACCEPTED, step, null, null, request.startedAt()));
    }

    private static Position at(Phase phase, String step, Mark mark) {
        return new Position(phase, step, mark.service(), null, mark.at());
    }

    private static Optional<Position> working(Request request, OperationTable.Row row, String acceptedStep) {
        var cast = request.castToCompute();
        List<Mark> signs = request.marks().stream()
                .filter(mark -> mark.is(Kind.STARTED, Kind.BEGUN)
                        || (mark.is(Kind.RECEIPT) && mark.onCompute())
                        || (mark.is(Kind.TASK) && row.working().contains(mark.name())))
                .filter(mark -> cast.isEmpty() || concerns(mark, cast.get()))
                .toList();
        if (signs.isEmpty()) {
            return Optional.empty();
        }
        ServiceId owner = cast.map(Mark::service).orElse(null);
        String worker = null;
        int furthest = -1;
        // The API tells that work has begun, not when, so it does not restart the wait.
        Instant since = cast.map(Mark::at).orElse(request.startedAt());
        for (Mark sign : signs) {
            owner = sign.service() == null ? owner : sign.service();
            worker = sign.worker() == null ? worker : sign.worker();
            furthest = Math.max(furthest, row.working().indexOf(sign.name()));
            since = sign.is(Kind.BEGUN) ? since : Patience.later(since, sign.at());
        }
        String step = furthest < 0 ? acceptedStep : row.working().get(furthest);
        return Optional.of(new Position(Phase.WORKING, step, owner, worker, since));
    }

    /** After a reschedule, what the earlier computes did says nothing of this one. */
    private static boolean concerns(Mark sign, Mark cast) {
        return sign.service() == null ? cast.attempt() <= 1 : sign.service().equals(cast.service());
    }

    private static Optional<Position> scheduling(Request request, String step) {
        if (request.operation() != Operation.CREATE) {
            return Optional.empty();
        }
        var conductor = request.last(mark -> mark.is(Kind.RECEIPT)).or(() -> request.last(mark -> mark.is(Kind.CAST)));
        return request.last(mark -> mark.is(Kind.RECEIPT, Kind.SCHEDULED, Kind.TASK))
                .map(latest -> new Position(
                        Phase.SCHEDULING,
                        step,
                        conductor.map(Mark::service).orElse(null),
                        conductor.map(Mark::worker).orElse(null),
                        latest.at()));
    }

    /** Changes when the request moves on, and not when more is learnt of where it is. */
    String key() {
        return phase + " " + step + " " + (owner == null ? "" : owner.id());
    }
}
