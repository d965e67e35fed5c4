package org.tiercel.reconciler;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Finding;
import org.tiercel.core.Ids;
import org.tiercel.core.Operation;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.core.repair.Casts;
import org.tiercel.rules.OperationTable;

/** What a finding and Nova's API say about publishing a cast again that was lost, or died with its compute. Pure. */
record LostCast(Finding finding) {
    private static final String BATCH_CAST = "schedule_and_build_instances";

    static Optional<LostCast> of(Finding finding) {
        boolean lost = finding.reason() == Finding.Reason.NEVER_RECEIVED
                || (isInterrupted(finding) && finding.details().containsKey("cast"));
        return lost && Planner.mayHaveRepair(finding) ? Optional.of(new LostCast(finding)) : Optional.empty();
    }

    static boolean isInterrupted(Finding finding) {
        return finding.reason() == Finding.Reason.OWNER_RESTARTED;
    }

    /** How many events the cast has left in the server's action. One more is the receipt of a copy. */
    static int earlierRuns(Finding finding) {
        return isInterrupted(finding) ? 1 : 0;
    }

    /** The same for every finding of one cast, so the journal has room for only one redelivery of it. */
    String repairId() {
        String server = isBuildRequest() ? "" : finding.subject().id();
        return Ids.of("r", String.join(" ", "redeliver", finding.requestId(), finding.owner(), server));
    }

    private Operation operation() {
        return requireNonNull(finding.operation());
    }

    private boolean isBuildRequest() {
        return Look.isBuildBeforeCompute(finding)
                && finding.details().getOrDefault("cast", BATCH_CAST).equals(BATCH_CAST);
    }

    Optional<Casts.Kept> among(Casts casts) {
        return casts.latest(finding.subject().id())
                .filter(cast -> cast.requestId().equals(finding.requestId())
                        && cast.receiver().id().equals(finding.owner())
                        && cast.method().equals(finding.details().getOrDefault("cast", cast.method())));
    }

    boolean wasReceived(Look look) {
        return isBuildRequest() ? look.action() != null : look.receipts(finding) > earlierRuns(finding);
    }

    /** @param look at any one of the cast's servers */
    Optional<String> objection(Casts.Kept cast, Look look, Instant oldestIntent) {
        Snapshot snapshot = look.snapshot();
        if (snapshot == null || !look.isIn(operation())) {
            return Optional.of("the request is over: " + look.describe());
        }
        Server server = snapshot.server();
        if (!isBuildRequest() && !look.isStillAt(finding)) {
            return Optional.of("another request has been made of the server");
        }
        if (wasReceived(look) || (cast.taskState() != null && !cast.taskState().equals(server.taskState()))) {
            return Optional.of("its receiver has begun the request");
        }
        if (look.receipts(finding) < earlierRuns(finding)) {
            return Optional.of("Nova has no record of the run that was cut short");
        }
        if (finding.details().containsKey(Finding.MAY_GO_ON)) {
            return Optional.of("another worker of its receiver may hold it");
        }
        if (server.locked()) {
            return Optional.of("the server is locked");
        }
        if (Look.askedAt(finding, snapshot).isBefore(oldestIntent)) {
            return Optional.of("the request is too old");
        }
        if (!cast.receiver().isCompute()) {
            return Optional.empty();
        }
        String host = operation() == Operation.CREATE ? null : cast.receiver().place();
        if (!OperationTable.of(operation()).roams() && !Objects.equals(host, server.host())) {
            return Optional.of("the server is now on " + server.host());
        }
        return look.computeIsUp() ? Optional.empty() : Optional.of("its compute is down");
    }

    /** Why a person must approve it, whatever the mode. */
    @Nullable
    String doubt(Snapshot snapshot) {
        if (operation() == Operation.EVACUATE) {
            return "the host that it leaves must still be off, or the guest would run twice";
        }
        if (finding.details().containsKey(Finding.GUEST_MAY_RUN)) {
            return "its compute may have started the guest when it restarted, and must not find it running";
        }
        var action = snapshot.action();
        boolean destroys = operation() == Operation.DELETE || operation() == Operation.REBUILD;
        return destroys && (action == null || !snapshot.server().projectId().equals(action.projectId()))
                ? "the " + Words.of(operation()) + " was not asked for by the project that owns the server"
                : null;
    }

    /** Whether the request's ordinary repair ends well even if a copy of the cast runs during it or after it. */
    boolean bearsLateCopy() {
        return operation() == Operation.STOP || operation() == Operation.DELETE;
    }

    /** The state does not tell where a request ends as it began. A build or a move may fail once, and go elsewhere. */
    boolean hasFailed(ServerAction action) {
        // A rollback fails no event.
        if (operation() == Operation.LIVE_MIGRATE
                && action.steps().stream().noneMatch(step -> step.name().equals(OperationTable.ARRIVAL))) {
            return true;
        }
        return !Set.of(Operation.CREATE, Operation.RESIZE, Operation.MIGRATE).contains(operation())
                && action.steps().stream().anyMatch(ServerAction.Step::failed);
    }
}
