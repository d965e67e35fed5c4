package org.tiercel.reconciler;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.tiercel.core.Finding;
import org.tiercel.core.Words;
import org.tiercel.core.repair.Control;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.core.repair.RepairRecord;

/**
 * Whether a proposed repair may start now. Pure.
 *
 * @param entries the whole journal
 */
record Gate(Policy policy, Control control, boolean watching, List<Finding> open, List<Entry> entries, Instant now) {

    /** Why it must wait. */
    Optional<String> hold(Entry entry) {
        RepairKind kind = entry.repair().kind();
        if (control.paused()) {
            return Optional.of("repairs are paused");
        }
        // The call would be lost like the request before it.
        if (kind != RepairKind.FAIL_BUILD && kind != RepairKind.DELETE_BUILD_REQUEST) {
            var failed = open.stream()
                    .filter(finding ->
                            finding.subject().id().equals(entry.finding().owner()))
                    .findFirst();
            if (failed.isPresent()) {
                return Optional.of("waits, because " + failed.get().summary());
            }
        }
        if (entry.isApproved()) {
            return Optional.empty();
        }
        return doubt(entry).map(doubt -> "needs approval: " + doubt).or(this::busy);
    }

    private Optional<String> doubt(Entry entry) {
        if (entry.doubt() != null) {
            return Optional.of(entry.doubt());
        }
        if (policy.mode(entry.repair().kind()) != RepairMode.AUTO) {
            return Optional.of("the mode of " + Words.of(entry.repair().kind()) + " is not auto");
        }
        if (control.brakedBy() != null) {
            return Optional.of("the mass failure " + control.brakedBy() + " has stopped automatic repairs");
        }
        return entries.stream()
                .filter(other -> !other.id().equals(entry.id())
                        && other.repair()
                                .subject()
                                .id()
                                .equals(entry.repair().subject().id()))
                .flatMap(other -> precedent(entry.finding(), other).stream())
                .findFirst();
    }

    /** Tiercel tries once for each thing that a user asked, and does not overrule an operator. */
    private static Optional<String> precedent(Finding finding, Entry other) {
        boolean sameRequest = Objects.equals(other.finding().requestId(), finding.requestId());
        if (sameRequest && other.is(RepairRecord.State.REJECTED)) {
            return Optional.of("an earlier repair of this request, " + other.id() + ", was rejected");
        }
        if (sameRequest && other.hasActed()) {
            return Optional.of("an earlier repair of this request, " + other.id() + ", has acted");
        }
        return other.repair().calls().stream()
                .filter(call -> call.requestId() != null && call.requestId().equals(finding.requestId()))
                .findFirst()
                .map(call -> "the request is Tiercel's own, from the repair " + other.id());
    }

    private Optional<String> busy() {
        if (!watching) {
            return Optional.of("waits until Tiercel sees the cloud again");
        }
        long recent = entries.stream()
                .filter(entry -> entry.startedAt() != null && entry.startedAt().isAfter(now.minusSeconds(60)))
                .count();
        return recent >= policy.perMinute()
                ? Optional.of("waits its turn: at most " + Words.count(policy.perMinute(), "repair")
                        + " may start in a minute")
                : Optional.empty();
    }
}
