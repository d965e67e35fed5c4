package org.tiercel.rules;

import org.jspecify.annotations.Nullable;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;

/** What the bus, the pings and the API say of a cast that was sent to {@code owner}, and has shown no receipt. */
record Delivery(Scene scene, Request request, Position position, ServiceId owner) {
    /** @param snapshot null where the API has not been read since the cast */
    boolean hasFailed(@Nullable Snapshot snapshot) {
        return (snapshot == null || showsNoReceipt(snapshot)) && receiptWouldShow() && wasOvertaken();
    }

    /** Where the cast or its receipt may have been missed, the API's record of events must have had time to catch up. */
    private boolean receiptWouldShow() {
        return (request.has(Mark.Kind.CAST)
                        && scene.hasMissedNothingSince(owner, position.since())
                        // The receipt may be waiting on a connection that has not come back yet.
                        && scene.bus(owner, bus -> bus.hasSettled(scene.now())))
                || (scene.passed(position.since(), Patience.UNWITNESSED)
                        && scene.bus(owner, bus -> bus.hasLongBeenClear(scene.now())));
    }

    /** A queue keeps its order, so a receiver that has handled a later message is past the cast. */
    private boolean wasOvertaken() {
        boolean begunLater = scene.ledger().trafficOf(owner).hasBegunCastAfter(position.since());
        if (scene.isReplay()) {
            return begunLater;
        }
        return scene.probing(owner)
                .filter(probing -> probing.hasAnsweredSince(position.since())
                        || (begunLater && probing.isGoodSince(position.since())))
                .map(Probing::last)
                // A second consumer of a compute's queue is a stale connection, which may hold the cast and give it
                // back.
                .filter(probe -> !owner.isCompute() || (probe.consumers() == 1 && probe.waiting() == 0))
                .isPresent();
    }

    private boolean showsNoReceipt(Snapshot snapshot) {
        var action = snapshot.action();
        if (!owner.isCompute() && request.operation() == Operation.CREATE) {
            return action == null;
        }
        return action != null
                && request.is(request.operation(), action.requestId())
                && action.steps().stream().allMatch(step -> owner.isCompute() && isOfEarlierHop(step));
    }

    /** Or of an earlier attempt at this hop, on another compute. */
    private boolean isOfEarlierHop(ServerAction.Step step) {
        var row = request.row();
        int hop = row.hopShownBy(step.name());
        return request.castToCompute()
                .filter(cast -> hop < request.hopOf(cast)
                        || (hop == request.hopOf(cast)
                                && cast.attempt() > 1
                                && step.host() != null
                                && !step.host().equals(owner.place())))
                .isPresent();
    }
}
