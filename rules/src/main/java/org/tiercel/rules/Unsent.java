package org.tiercel.rules;

import java.util.Optional;
import java.util.Set;
import org.tiercel.core.Operation;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.rules.Mark.Kind;

/**
 * A request whose task the API set, and which it never passed on: it crashed, or lost its database. The API sets the
 * task, records the action and casts, in that order.
 *
 * @param host the server's
 * @param action the server's latest
 * @param recorded whether that action is the request's own, so that only the cast is missing
 */
record Unsent(String host, ServerAction action, boolean recorded) {
    /** In the other states, a compute sets tasks of its own accord, and with no action. */
    private static final Set<String> ORDINARY = Set.of("active", "stopped", "paused", "suspended", "error");

    static boolean isColdMove(Operation operation) {
        return operation == Operation.RESIZE || operation == Operation.MIGRATE;
    }

    /** What the track's last reading shows. */
    static Optional<Unsent> of(Track track, Request request) {
        Snapshot snapshot = track.snapshotSince(request.startedAt().plus(Patience.UNWITNESSED));
        if (snapshot == null || !request.marks().stream().allMatch(mark -> mark.is(Kind.TASK, Kind.LISTED))) {
            return Optional.empty();
        }
        Server server = snapshot.server();
        ServerAction action = snapshot.action();
        String host = server.host();
        if (action == null
                || host == null
                || !ORDINARY.contains(server.vmState())
                || !request.row().accepted().contains(String.valueOf(server.taskState()))) {
            return Optional.empty();
        }
        boolean recorded = action.requestId().equals(request.id());
        // A recorded request for the server's own compute has an owner, whose silence makes it a lost cast.
        boolean unsent = recorded
                ? isColdMove(request.operation()) && action.steps().isEmpty()
                : isOtherAndOver(action, request);
        return unsent ? Optional.of(new Unsent(host, action, recorded)) : Optional.empty();
    }

    /** A handler that still runs may have set the task itself, as a rebuild does to stop its server. */
    private static boolean isOtherAndOver(ServerAction action, Request request) {
        return OperationTable.byAction(action)
                        .filter(row -> OperationTable.areAlike(row.operation(), request.operation()))
                        .isEmpty()
                && !action.steps().isEmpty()
                && action.steps().stream().allMatch(ServerAction.Step::finished);
    }
}
