package org.tiercel.reconciler;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Finding;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Untouched;
import org.tiercel.core.cloud.Cloud;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.rules.OperationTable;

/**
 * One fresh read of everything that a repair depends on.
 *
 * @param snapshot null where the server is gone
 * @param compute the compute that has the request, or should have it; null where there is none
 * @param buildRequestStands whether a build that is in a cell, and with no compute, still has one
 */
record Look(@Nullable Snapshot snapshot, @Nullable ComputeService compute, boolean buildRequestStands) {
    /** The server is read last, so that it is the freshest when the call follows. */
    static Look at(Cloud cloud, Finding finding) throws CloudException {
        var host = computeOf(finding);
        ComputeService compute =
                host.isEmpty() ? null : cloud.compute(host.get()).orElse(null);
        String id = finding.subject().id();
        var look = new Look(cloud.inspect(id).orElse(null), compute, false);
        // That takes a listing of every cell, so it is asked only where the server's action leaves it open.
        if (isBuildBeforeCompute(finding) && look.action() != null && !look.wasBegun()) {
            boolean stands = cloud.hasBuildRequest(id);
            return new Look(cloud.inspect(id).orElse(null), compute, stands);
        }
        return look;
    }

    static boolean isBuildBeforeCompute(Finding finding) {
        return finding.operation() == Operation.CREATE && computeOf(finding).isEmpty();
    }

    /** The compute that has the request, or else the server's own where the request has reached none. */
    static Optional<String> computeOf(Finding finding) {
        return Optional.ofNullable(finding.owner())
                .map(ServiceId::parse)
                .filter(ServiceId::isCompute)
                .map(ServiceId::place)
                .or(() -> Untouched.of(finding).map(Untouched::host));
    }

    @Nullable
    Server server() {
        return snapshot == null ? null : snapshot.server();
    }

    @Nullable
    ServerAction action() {
        return snapshot == null ? null : snapshot.action();
    }

    boolean computeIsUp() {
        return compute != null && compute.up();
    }

    /** Whether nothing has been asked of the server since the finding's request. */
    boolean isStillAt(Finding finding) {
        var action = action();
        String expected =
                unrecorded(finding).map(Untouched.Unrecorded::lastAction).orElse(finding.requestId());
        return action != null && action.requestId().equals(expected);
    }

    /** When the finding's request was made. A build that no cell has yet has no action. */
    static Instant askedAt(Finding finding, Snapshot snapshot) {
        var action = snapshot.action();
        return action == null
                ? snapshot.server().createdAt()
                : unrecorded(finding).map(Untouched.Unrecorded::askedAt).orElse(action.startedAt());
    }

    /** Where this is present, the server's latest action is not that of the finding's request. */
    private static Optional<Untouched.Unrecorded> unrecorded(Finding finding) {
        return Untouched.of(finding).map(Untouched::unrecorded);
    }

    boolean wasBegun() {
        var action = action();
        return action != null && !action.steps().isEmpty();
    }

    boolean hasRecorded(@Nullable String handler) {
        var action = action();
        return action != null && !action.runsOf(handler).isEmpty();
    }

    boolean isIn(@Nullable Operation operation) {
        return snapshot != null
                && OperationTable.underWay(snapshot)
                        .filter(row -> row.operation() == operation)
                        .isPresent();
    }

    /** Whether the action shows that the finding's cast has arrived. */
    boolean hasReceived(Finding finding) {
        return receipts(finding) > 0;
    }

    /** The events that the finding's cast has led to. That of a later hop comes after others' events. */
    long receipts(Finding finding) {
        var action = action();
        if (action == null || unrecorded(finding).isPresent()) {
            return 0;
        }
        String cast = finding.details().get("cast");
        var host = computeOf(finding);
        if (cast == null || host.isEmpty()) {
            return action.steps().size();
        }
        var hops = OperationTable.of(requireNonNull(finding.operation())).hops();
        var ahead = hops.stream()
                .dropWhile(hop -> !hop.onCompute() || !hop.casts().contains(cast))
                .toList();
        if (ahead.isEmpty() || ahead.size() == hops.size()) {
            return action.steps().size();
        }
        return action.steps().stream()
                .filter(step -> ahead.stream().anyMatch(hop -> hop.handlers().contains(step.name())))
                // What another compute has finished is an earlier attempt, which it handed back.
                .filter(step ->
                        !step.finished() || step.host() == null || host.get().equals(step.host()))
                .count();
    }

    String describe() {
        var server = server();
        return server == null ? "the server is gone" : "the server is " + server.describe();
    }
}
