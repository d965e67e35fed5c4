package org.tiercel.rules;

import java.time.Instant;
import java.util.ArrayList;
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
 * @param cast the method by which it was sent to the owner, while the owner has not begun it
 */
record Position(
        Phase phase,
        String step,
        @Nullable ServiceId owner,
        @Nullable String worker,
        Instant since,
        @Nullable String cast) {
    enum Phase {
        /** The API took it, or a compute handed it on; no cast is known. */
        ACCEPTED,
        /** It was cast to the owner, which has not begun it. */
        SENT,
        /** The conductor and the scheduler have it. */
        SCHEDULING,
        WORKING
    }

    static Position of(Request request) {
        var row = request.row();
        String step = request.last(mark -> mark.is(Kind.TASK) && row.accepted().contains(mark.name()))
                .map(Mark::name)
                .orElse(row.firstStep());
        return request.handedBack()
                .map(cast -> new Position(Phase.SCHEDULING, step, cast.service(), null, cast.at(), null))
                .or(() -> working(request, step))
                .or(() -> request.castToCompute().map(cast -> sent(stepAt(row, request.hopOf(cast), step), cast)))
                .or(() -> scheduling(request, step))
                .or(() -> request.last(mark -> mark.is(Kind.CAST)).map(cast -> sent(step, cast)))
                .or(() -> request.last(mark -> mark.is(Kind.LISTED) && mark.onCompute())
                        .map(listed -> new Position(Phase.SENT, step, listed.service(), null, listed.at(), null)))
                .orElseGet(() -> new Position(Phase.ACCEPTED, step, null, null, request.startedAt(), null));
    }

    private static Position sent(String step, Mark cast) {
        return new Position(Phase.SENT, step, cast.service(), null, cast.at(), cast.name());
    }

    /** The task state that the hops before this one leave behind. */
    private static String stepAt(OperationTable.Row row, int hop, String acceptedStep) {
        for (int earlier = hop - 1; earlier >= 0; earlier--) {
            var steps = row.hops().get(earlier).working();
            if (!steps.isEmpty()) {
                return steps.get(steps.size() - 1);
            }
        }
        return acceptedStep;
    }

    /** Goes by the furthest hop that any compute is known to have begun, unless a cast has gone further. */
    private static Optional<Position> working(Request request, String acceptedStep) {
        var row = request.row();
        var latestCast = request.castToCompute();
        int castHop = latestCast.map(request::hopOf).orElse(0);
        // Those of the furthest hop.
        var signs = new ArrayList<Mark>();
        int reached = castHop;
        for (Mark mark : request.marks()) {
            int its = isSignOfWork(mark, row) ? request.hopOf(mark) : -1;
            if (its >= reached
                    && row.hops().get(its).onCompute()
                    && (its > castHop || latestCast.isEmpty() || concerns(mark, latestCast.get()))) {
                if (its > reached) {
                    signs.clear();
                    reached = its;
                }
                signs.add(mark);
            }
        }
        if (signs.isEmpty()) {
            return Optional.empty();
        }
        int hop = reached;
        var cast = latestCast.filter(known -> castHop == hop);
        List<String> steps = row.hops().get(hop).working();
        ServiceId owner = cast.map(Mark::service).orElse(null);
        String worker = null;
        int furthest = -1;
        // The API tells that work has begun, not when, so it does not restart the wait.
        Instant since = latestCast.map(Mark::at).orElse(request.startedAt());
        for (Mark sign : signs) {
            owner = sign.service() == null ? owner : sign.service();
            worker = sign.worker() == null ? worker : sign.worker();
            furthest = Math.max(furthest, steps.indexOf(sign.name()));
            since = sign.is(Kind.BEGUN) ? since : Patience.later(since, sign.at());
        }
        String step = furthest < 0 ? stepAt(row, hop, acceptedStep) : steps.get(furthest);
        var position = new Position(Phase.WORKING, step, owner, worker, since, null);
        return Optional.of(
                position.wasHandedOn(request, hop)
                        ? new Position(Phase.ACCEPTED, step, null, null, since, null)
                        : position);
    }

    private static boolean isSignOfWork(Mark mark, OperationTable.Row row) {
        return mark.is(Kind.STARTED, Kind.BEGUN)
                || (mark.is(Kind.RECEIPT) && mark.onCompute())
                || (mark.is(Kind.TASK) && row.isWorking(mark.name()));
    }

    /** After a reschedule, what the earlier computes did says nothing of this one. */
    private static boolean concerns(Mark sign, Mark cast) {
        return sign.service() == null ? cast.attempt() <= 1 : sign.service().equals(cast.service());
    }

    /** The owner is done, and its cast to the next one was not seen: its death would now mean nothing. */
    private boolean wasHandedOn(Request request, int hop) {
        return request.last(mark -> mark.is(Kind.PASSED)
                        && request.hopOf(mark) == hop
                        && (mark.worker() == null
                                ? owner == null || owner.equals(mark.service())
                                : mark.worker().equals(worker)))
                .isPresent();
    }

    private static Optional<Position> scheduling(Request request, String step) {
        if (!request.row().beginsAtConductor()) {
            return Optional.empty();
        }
        // It is the conductor that first tells of a build's task. The API sets the others.
        boolean build = request.operation() == Operation.CREATE;
        var cast = request.last(mark -> mark.is(Kind.CAST));
        var conductor = request.last(mark -> mark.is(Kind.RECEIPT)).or(() -> cast);
        return request.last(mark -> mark.is(Kind.RECEIPT, Kind.SCHEDULED) || (build && mark.is(Kind.TASK)))
                .map(Mark::at)
                .or(() -> request.last(mark -> mark.is(Kind.BEGUN))
                        .map(begun -> cast.map(Mark::at).orElse(request.startedAt())))
                .map(since -> new Position(
                        Phase.SCHEDULING,
                        step,
                        conductor.map(Mark::service).orElse(null),
                        conductor.map(Mark::worker).orElse(null),
                        since,
                        null));
    }

    /** Changes when the request moves on, and not when more is learnt of where it is. */
    String key() {
        return phase + " " + step + " " + (owner == null ? "" : owner.id());
    }
}
