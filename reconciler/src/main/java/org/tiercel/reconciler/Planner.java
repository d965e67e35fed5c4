package org.tiercel.reconciler;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Finding;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Operation;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.core.repair.Repair;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.rules.OperationTable;

/** Decides, from a finding and a fresh look, what may be done. Pure. */
record Planner(Duration maxIntentAge) {
    record Plan(RepairKind kind, Repair.Decision decision) {}

    /** A slow request gets a proposal only where no compute is known to have it, so that no log or restart will help. */
    static boolean mayHaveRepair(Finding finding) {
        return finding.operation() != null
                && (finding.reason() != Reason.OVERDUE
                        || (finding.operation() == Operation.CREATE
                                && Look.computeOf(finding).isEmpty()));
    }

    /** Empty where it is too early to say. */
    Optional<Plan> plan(Finding finding, Look look, Instant now) {
        Snapshot snapshot = look.snapshot();
        RepairKind kind = kindOf(finding, look);
        var objection = objection(finding, kind, look);
        if (objection.isPresent() || snapshot == null) {
            return Optional.of(new Plan(kind, new Repair.Skip(objection.orElseGet(look::describe))));
        }
        if (finding.reason() == Reason.OVERDUE && kind == RepairKind.FAIL_BUILD && !isOld(snapshot, now)) {
            return Optional.empty(); // It may be waiting its turn on a compute.
        }
        var decision = Repairs.of(kind).decide(finding, snapshot);
        if (decision instanceof Repair.Proceed proceed && proceed.doubt() == null) {
            decision = new Repair.Proceed(
                    proceed.summary(), proceed.acts(), doubt(snapshot, now).orElse(null));
        }
        return Optional.of(new Plan(kind, decision));
    }

    private static RepairKind kindOf(Finding finding, Look look) {
        var operation = requireNonNull(finding.operation());
        boolean beforeCompute =
                operation == Operation.CREATE && Look.computeOf(finding).isEmpty();
        return beforeCompute && (finding.reason() == Reason.NEVER_RECEIVED || look.action() == null)
                ? RepairKind.DELETE_BUILD_REQUEST
                : OperationTable.of(operation).repair();
    }

    /** Why the finding no longer holds, or allows no repair. */
    private static Optional<String> objection(Finding finding, RepairKind kind, Look look) {
        Server server = look.server();
        if (server == null
                || OperationTable.underWay(server)
                        .filter(row -> row.operation() == finding.operation())
                        .isEmpty()) {
            return Optional.of("the request is over: " + look.describe());
        }
        if (kind == RepairKind.DELETE_BUILD_REQUEST) {
            return when(
                    look.action() != null || server.host() != null, "the conductor has taken the build up after all");
        }
        if (!look.isStillAt(finding)) {
            return Optional.of("another request has been made of the server");
        }
        boolean unbegun = finding.reason() == Reason.NEVER_RECEIVED || finding.reason() == Reason.OVERDUE;
        if (unbegun && look.wasBegun()) {
            return Optional.of("a compute has begun the request");
        }
        if (server.host() != null && !Look.computeOf(finding).equals(Optional.of(server.host()))) {
            return Optional.of("the server is now on " + server.host());
        }
        if (kind == RepairKind.FAIL_BUILD) {
            return when(finding.reason() == Reason.OWNER_DOWN && look.computeIsUp(), "its compute is up again");
        }
        return when(finding.reason() == Reason.OWNER_DOWN || !look.computeIsUp(), COMPUTE_DOWN);
    }

    private static final String COMPUTE_DOWN =
            "its compute is down and not fenced, so its guest may be running; the request is left for that compute's restart";

    /** Why a person must approve, whatever the mode. */
    Optional<String> doubt(Snapshot snapshot, Instant now) {
        if (snapshot.server().locked()) {
            return Optional.of("the server is locked");
        }
        return when(isOld(snapshot, now), "the request is older than " + Words.of(maxIntentAge));
    }

    private boolean isOld(Snapshot snapshot, Instant now) {
        var action = snapshot.action();
        return (action == null ? snapshot.server().createdAt() : action.startedAt())
                .plus(maxIntentAge)
                .isBefore(now);
    }

    /** Why the call that follows a reset must not be made. */
    static Optional<String> objectionAfter(Act reset, Act next, Finding finding, Look look) {
        Server server = look.server();
        if (server == null || !look.isStillAt(finding) || !isReset(server, reset)) {
            return Optional.of("someone else has acted since the reset: " + look.describe());
        }
        // A stop or a delete is right even after the original cast has turned up. The other calls are not.
        if (finding.reason() == Reason.NEVER_RECEIVED && look.wasBegun() && next != Act.STOP && next != Act.DELETE) {
            return Optional.of("a compute has begun the original request after all");
        }
        return next == Act.FREE_ALLOCATION
                ? when(server.host() != null, "the server has a host")
                : when(!look.computeIsUp(), "its compute has gone down since the reset");
    }

    static boolean isReset(@Nullable Server server, Act reset) {
        return server != null
                && server.taskState() == null
                && server.vmState().equals(reset == Act.RESET_TO_ACTIVE ? Repairs.ACTIVE : Repairs.ERROR);
    }

    private static Optional<String> when(boolean condition, String text) {
        return condition ? Optional.of(text) : Optional.empty();
    }
}
