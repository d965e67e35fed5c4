package org.tiercel.reconciler;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.tiercel.core.Finding;
import org.tiercel.core.Words;
import org.tiercel.core.repair.Control;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.core.repair.RepairRecord;

/**
 * Whether a repair may start now. Pure.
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
        if (Planner.needsCompute(kind)) {
            var failed = open.stream()
                    .filter(finding ->
                            finding.subject().id().equals(entry.finding().owner()))
                    .findFirst();
            if (failed.isPresent()) {
                return Optional.of("waits, because " + failed.get().summary());
            }
        }
        var rival = ofSameServer(entry)
                .filter(other -> other.is(RepairRecord.State.RUNNING) && other.hasActed() && other.hasCallsLeft())
                .findFirst();
        if (rival.isPresent()) {
            return Optional.of("waits for the repair " + rival.get().id() + " of the same server");
        }
        if (entry.isApproved()) {
            return Optional.empty();
        }
        return doubt(entry).map(doubt -> "needs approval: " + doubt).or(() -> busy(entry));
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
        return ofSameServer(entry)
                .flatMap(other -> precedent(entry.finding(), other).stream())
                .findFirst();
    }

    private Stream<Entry> others(Entry entry) {
        return entries.stream().filter(other -> !other.id().equals(entry.id()));
    }

    private Stream<Entry> ofSameServer(Entry entry) {
        String server = entry.repair().subject().id();
        return others(entry).filter(other -> other.repair().subject().id().equals(server));
    }

    /** Tiercel tries once for each thing that a user asked, and does not overrule an operator. */
    private Optional<String> precedent(Finding finding, Entry other) {
        boolean sameRequest = Objects.equals(other.finding().requestId(), finding.requestId());
        if (sameRequest && other.is(RepairRecord.State.REJECTED)) {
            return Optional.of("an earlier repair of this request, " + other.id() + ", was rejected");
        }
        if (sameRequest && other.hasActed()) {
            return Optional.of("an earlier repair of this request, " + other.id() + ", has acted");
        }
        for (RepairRecord.Call call : other.repair().calls()) {
            if (call.requestId() != null && call.requestId().equals(finding.requestId())) {
                return Optional.of("the request is Tiercel's own, from the repair " + other.id());
            }
            if (call.requestId() == null
                    && Planner.startsTask(call.act())
                    && call.sentAt() != null
                    && call.sentAt().plus(policy.maxIntentAge()).isAfter(finding.openedAt())) {
                return Optional.of("the request may be Tiercel's own, from the repair " + other.id());
            }
        }
        return Optional.empty();
    }

    /** A repair that could not reach the cloud makes its first call long after it started. */
    private boolean isRecent(Entry entry) {
        var firstCall = entry.repair().calls().stream().limit(1).flatMap(call -> Stream.ofNullable(call.sentAt()));
        return Stream.concat(Stream.ofNullable(entry.startedAt()), firstCall).anyMatch(now.minusSeconds(60)::isBefore);
    }

    private Optional<String> busy(Entry entry) {
        if (!watching) {
            return Optional.of("waits until Tiercel sees the cloud again");
        }
        long recent = others(entry).filter(this::isRecent).count();
        return recent >= policy.perMinute()
                ? Optional.of("waits its turn: at most " + Words.count(policy.perMinute(), "repair")
                        + " may start in a minute")
                : Optional.empty();
    }
}
