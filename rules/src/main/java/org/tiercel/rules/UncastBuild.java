package org.tiercel.rules;

import java.time.Instant;
import org.tiercel.core.Operation;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.rules.Mark.Kind;

/**
 * A build that the conductor has put into a cell, and that has gone to no compute: the conductor crashed or lost its
 * database, or the broker routed its cast nowhere. From its word of the server to the cast, it needs milliseconds.
 */
record UncastBuild(Scene scene, Track track, Request request, Position position) {
    /** From when a conductor that works has had time enough. */
    Instant due() {
        return position.since().plus(Patience.UNWITNESSED);
    }

    boolean isShown(Reporting computes) {
        return request.operation() == Operation.CREATE
                && position.phase() == Position.Phase.SCHEDULING
                && !scene.isReplay()
                && scene.now().isAfter(due())
                && request.has(Kind.TASK)
                && request.castToCompute().isEmpty()
                && request.handedBack().isEmpty()
                && scene.hasMissedNothingSince(null, request.startedAt())
                && !isDenied()
                && computes.areAllHeard()
                && computes.anyWasServedAfter(scene.latelyAfter(position.since()));
    }

    /** Until the server is mapped to its cell, the API shows its build request, which has no action. */
    private boolean isDenied() {
        Snapshot snapshot = track.snapshotSince(due());
        var action = snapshot == null ? null : snapshot.action();
        return snapshot != null
                && (action == null
                        || !action.steps().isEmpty()
                        || snapshot.server().host() != null);
    }
}
