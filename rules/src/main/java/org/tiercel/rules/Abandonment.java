package org.tiercel.rules;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.tiercel.core.Finding;
import org.tiercel.core.Operation;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.rules.Mark.Kind;

/**
 * A handler that has ended, on a compute that lives, and could not clear its task: the database or the conductor was
 * away. Nova never comes back to such a request.
 *
 * @param at of the handler's receipt, or of its word that it failed
 * @param began whether it got past recording its start, which is its first act
 */
record Abandonment(String handler, Instant at, boolean began) {
    /** After so long, only a listing finds what a failed handler has left. */
    private static final Duration WORTH_A_LOOK = Duration.ofMinutes(15);

    /** What the track's last reading shows. */
    static Optional<Abandonment> of(Track track, Request request) {
        return lastReceipt(request)
                .filter(receipt -> !ranTwice(track, receipt))
                .flatMap(receipt -> failure(request, receipt)
                        .filter(failure -> request.has(Kind.LINGERS)
                                && track.snapshotSince(failure.at().plus(Patience.HANDOVER)) != null)
                        .map(failure -> new Abandonment(receipt.name(), failure.at(), true))
                        .or(() -> unrecorded(track, request, receipt)));
    }

    private static Optional<Abandonment> unrecorded(Track track, Request request, Mark receipt) {
        Snapshot snapshot = track.snapshotSince(receipt.at().plus(Patience.UNWITNESSED));
        var action = snapshot == null ? null : snapshot.action();
        boolean missing = action != null
                && action.requestId().equals(request.id())
                && action.runsOf(receipt.name()).isEmpty();
        return missing && isLastSign(request, receipt)
                ? Optional.of(new Abandonment(receipt.name(), receipt.at(), false))
                : Optional.empty();
    }

    static boolean isDisproved(Finding finding, Track track) {
        String handler = finding.details().get(Finding.UNRECORDED);
        Snapshot snapshot = handler == null ? null : track.snapshotSince(finding.openedAt());
        var action = snapshot == null ? null : snapshot.action();
        return action != null && !action.runsOf(handler).isEmpty();
    }

    /** From when a read would show whether the start of a handler that has been silent ever since was recorded. */
    static Optional<Instant> silenceShowsAt(Request request) {
        return lastReceipt(request)
                .filter(receipt -> isLastSign(request, receipt))
                .map(receipt -> receipt.at().plus(Patience.UNWITNESSED));
    }

    /** From when a read would show whether a handler that failed has left its task, where nothing has told. */
    static Optional<Instant> failureShowsAt(Track track, Instant now) {
        if (track.deletedAt() != null) {
            return Optional.empty();
        }
        return track.requests().stream()
                .filter(request -> lastReceipt(request)
                        .flatMap(receipt -> failure(request, receipt))
                        .isPresent())
                .flatMap(request -> request.end().stream())
                .filter(end -> end.is(Kind.FINISHED) && !Patience.passed(end.at(), WORTH_A_LOOK, now))
                .map(end -> end.at().plus(Patience.HANDOVER))
                .filter(due -> track.reading() == null || track.reading().at().isBefore(due))
                .min(Instant::compareTo);
    }

    /** Of a request that can be left with a task. The source's handler of a live migration only queues the work. */
    private static Optional<Mark> lastReceipt(Request request) {
        return request.row().setsTask() && request.operation() != Operation.LIVE_MIGRATE
                ? request.last(mark -> mark.is(Kind.RECEIPT) && mark.onCompute())
                : Optional.empty();
    }

    /** A cast that was delivered twice has one receipt, and its second handler may be at work. */
    private static boolean ranTwice(Track track, Mark receipt) {
        Snapshot snapshot = track.snapshotSince(receipt.at());
        var action = snapshot == null ? null : snapshot.action();
        return action != null && runsOnItsCompute(action, receipt).count() > 1;
    }

    /** A build or a move that was rescheduled has also run on another. */
    private static Stream<ServerAction.Step> runsOnItsCompute(ServerAction action, Mark receipt) {
        String host = requireNonNull(receipt.service()).place();
        return action.runsOf(receipt.name()).stream().filter(step -> step.host() == null || host.equals(step.host()));
    }

    private static Optional<Mark> failure(Request request, Mark receipt) {
        return request.last(mark -> mark.is(Kind.FINISHED)
                && mark.name().equals(receipt.name() + Following.FAILED)
                && !mark.at().isBefore(receipt.at()));
    }

    /** Notifications and calls come by different queues, so a handler's first word may be dated before its receipt. */
    private static boolean isLastSign(Request request, Mark receipt) {
        int hop = request.hopOf(receipt);
        return request.last(mark -> switch (mark.kind()) {
                    case STARTED, BEGUN, PASSED -> request.hopOf(mark) >= hop;
                    // A build whose task was only cleared shows as building.
                    case TASK ->
                        request.row().isWorking(mark.name())
                                && !mark.name().equals(OperationTable.BUILDING)
                                && request.hopOf(mark) >= hop;
                    case CAST -> request.hopOf(mark) > hop;
                    case FINISHED -> true;
                    default -> false;
                })
                .isEmpty();
    }
}
