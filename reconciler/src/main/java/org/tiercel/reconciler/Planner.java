package org.tiercel.reconciler;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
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
    /** An intent that comes of age this soon after the reset is still carried out, or the server would be left half-way. */
    private static final Duration FOLLOW_THROUGH = Duration.ofSeconds(30);

    static final String TPM =
            "the server may have a vTPM, whose secret only its owner can use, so a call in Tiercel's name can leave it off and in ERROR";

    record Plan(RepairKind kind, Repair.Decision decision) {}

    /** A slow request gets a proposal only where no compute is known to have it, so that no log or restart will help. */
    static boolean mayHaveRepair(Finding finding) {
        return finding.operation() != null
                && !finding.operation().isOfVolume()
                && (finding.reason() != Reason.OVERDUE || Look.isBuildBeforeCompute(finding));
    }

    /** Empty where it is too early to say. */
    Optional<Plan> plan(Finding finding, Look look, Instant now) {
        Snapshot snapshot = look.snapshot();
        RepairKind kind = kindOf(finding, look);
        var objection = objection(finding, kind, look);
        if (objection.isPresent() || snapshot == null) {
            return Optional.of(new Plan(kind, new Repair.Skip(objection.orElseGet(look::describe))));
        }
        if (awaitsNova(finding) && (look.compute() == null || look.computeIsUp())) {
            return Optional.empty();
        }
        if (finding.reason() == Reason.OVERDUE && kind == RepairKind.FAIL_BUILD && !isOld(finding, snapshot, now)) {
            return Optional.empty(); // It may be waiting its turn on a compute.
        }
        if (needsCompute(kind) && !look.computeIsUp()) {
            return Optional.empty(); // It may come back without the restart that would finish the request.
        }
        var decision = Repairs.of(kind).decide(finding, snapshot);
        if (decision instanceof Repair.Proceed proceed) {
            var doubts = doubts(proceed, snapshot);
            tooOld(finding, snapshot, now).ifPresent(doubts::add);
            decision = new Repair.Proceed(
                    proceed.summary(), proceed.acts(), joined(doubts).orElse(null));
        }
        return Optional.of(new Plan(kind, decision));
    }

    /** Whether the owner is known to be gone before Nova calls it down. Until Nova does, a restart may end the request. */
    static boolean awaitsNova(Finding finding) {
        return finding.reason() == Reason.OWNER_EXITED || finding.reason() == Reason.OWNER_FENCED;
    }

    /** Whether the repair's last call is passed on to a compute. */
    static boolean needsCompute(RepairKind kind) {
        return kind != RepairKind.FAIL_BUILD && kind != RepairKind.DELETE_BUILD_REQUEST;
    }

    private static RepairKind kindOf(Finding finding, Look look) {
        var operation = requireNonNull(finding.operation());
        if (look.buildRequestStands()) {
            // Nova deletes a server in ERROR without its build request, which is then listed for ever.
            return RepairKind.DELETE_BUILD_REQUEST;
        }
        if (finding.reason() == Reason.NEVER_SENT) {
            return operation == Operation.CREATE ? RepairKind.FAIL_BUILD : RepairKind.ABANDON_REQUEST;
        }
        return Look.isBuildBeforeCompute(finding)
                        && (finding.reason() == Reason.NEVER_RECEIVED || look.action() == null)
                ? RepairKind.DELETE_BUILD_REQUEST
                : OperationTable.of(operation).repair();
    }

    /** Why the finding no longer holds, or allows no repair. */
    private static Optional<String> objection(Finding finding, RepairKind kind, Look look) {
        Server server = look.server();
        if (server == null || !look.isIn(finding.operation())) {
            return Optional.of("the request is over: " + look.describe());
        }
        if (kind == RepairKind.DELETE_BUILD_REQUEST) {
            boolean takenUp = look.wasBegun() || (look.action() != null && !look.buildRequestStands());
            return when(takenUp || server.host() != null, "the conductor has taken the build up after all");
        }
        if (!look.isStillAt(finding)) {
            return Optional.of("another request has been made of the server");
        }
        boolean general = kind == RepairKind.REPEAT_REQUEST || kind == RepairKind.ABANDON_REQUEST;
        if (general
                && finding.reason() != Reason.OWNER_FENCED
                && Repairs.of(kind).decide(finding, requireNonNull(look.snapshot())) instanceof Repair.Skip skip) {
            return Optional.of(skip.reason());
        }
        boolean unbegun = finding.kind() == Finding.Kind.LOST_CAST || finding.reason() == Reason.OVERDUE;
        if ((unbegun && look.hasReceived(finding))
                || look.hasRecorded(finding.details().get(Finding.UNRECORDED))) {
            return Optional.of("a compute has begun the request");
        }
        if (server.host() != null && !Look.computeOf(finding).equals(Optional.of(server.host()))) {
            return Optional.of("the server is now on " + server.host());
        }
        if (kind == RepairKind.FAIL_BUILD) {
            return when(finding.reason() == Reason.OWNER_DOWN && look.computeIsUp(), UP_AGAIN);
        }
        if (finding.reason() == Reason.OWNER_FENCED) {
            return Optional.of(FENCED);
        }
        if (finding.reason() == Reason.OWNER_EXITED) {
            return when(!look.computeIsUp(), COMPUTE_DOWN);
        }
        return when(finding.reason() == Reason.OWNER_DOWN || look.compute() == null, COMPUTE_DOWN);
    }

    static final String UP_AGAIN = "its compute is up again";
    private static final String FENCED =
            "its host is fenced, and no compute can carry the request out; it is left for an evacuation or the host's return";
    private static final String COMPUTE_DOWN =
            "its compute is down and not fenced, so its guest may be running; the request is left for that compute's restart";

    /** Why a person must approve the next call, whatever the mode. An approval covers only the doubts that it was shown. */
    Optional<String> doubtBefore(Entry entry, int index, Snapshot snapshot, Instant now) {
        var doubts = doubts(
                index == 0 ? Repairs.of(entry.repair().kind()).decide(entry.finding(), snapshot) : null, snapshot);
        doubts.removeIf(entry::isApprovedDespite);
        Instant approvedAt = entry.repair().approvedAt();
        Instant resetAt =
                index == 0 ? null : entry.repair().calls().get(index - 1).sentAt();
        if (resetAt != null && resetAt.plus(FOLLOW_THROUGH).isAfter(now)) {
            return joined(doubts);
        }
        if (approvedAt == null) {
            tooOld(entry.finding(), snapshot, now).ifPresent(doubts::add);
        } else if (approvedAt.plus(maxIntentAge).isBefore(now)) {
            doubts.add("its approval was older than " + Words.of(maxIntentAge));
        }
        return joined(doubts);
    }

    private static List<String> doubts(Repair.@Nullable Decision decision, Snapshot snapshot) {
        var doubts = new ArrayList<String>();
        if (decision instanceof Repair.Proceed proceed && proceed.doubt() != null) {
            doubts.add(proceed.doubt());
        }
        if (snapshot.server().locked()) {
            doubts.add("the server is locked");
        }
        if (snapshot.server().mayHaveTpm()) {
            doubts.add(TPM);
        }
        return doubts;
    }

    private static Optional<String> joined(List<String> doubts) {
        return when(!doubts.isEmpty(), String.join("; ", doubts));
    }

    private Optional<String> tooOld(Finding finding, Snapshot snapshot, Instant now) {
        return when(isOld(finding, snapshot, now), "the request is older than " + Words.of(maxIntentAge));
    }

    private boolean isOld(Finding finding, Snapshot snapshot, Instant now) {
        return Look.askedAt(finding, snapshot).plus(maxIntentAge).isBefore(now);
    }

    /** Why the call that follows a reset must not be made. */
    static Optional<String> objectionAfter(Act reset, Act next, Finding finding, Look look) {
        Server server = look.server();
        if (server == null || !look.isStillAt(finding) || !isReset(server, reset)) {
            return Optional.of("someone else has acted since the reset: " + look.describe());
        }
        // A stop or a delete is right even after the original cast has turned up. The other calls are not.
        if (finding.kind() == Finding.Kind.LOST_CAST
                && look.hasReceived(finding)
                && next != Act.STOP
                && next != Act.DELETE) {
            return Optional.of("a compute has begun the original request after all");
        }
        return next == Act.FREE_ALLOCATION
                ? when(server.host() != null, "the server has a host")
                : when(!look.computeIsUp(), "its compute has gone down since the reset");
    }

    /** Whether the call becomes the server's latest action. */
    static boolean startsTask(Act act) {
        return act != Act.RESET_TO_ACTIVE
                && act != Act.RESET_TO_ERROR
                && act != Act.FREE_ALLOCATION
                && act != Act.REDELIVER;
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
