package org.tiercel.reconciler;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Finding;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.repair.RepairRecord.Call;

/**
 * A repair as the journal keeps it.
 *
 * @param request for the repair of a request: its finding, which may be resolved by the repair's own first call
 * @param target for the repair of a service or a host
 * @param doubt why a person must approve it
 * @param startedAt when it last began to run
 * @param mayRepeat whether an operator has let it go on, knowing that the outcome of its last call is unknown
 * @param announced the last state that Kafka is known to have
 */
record Entry(
        RepairRecord repair,
        @Nullable Finding request,
        @Nullable Target target,
        @Nullable String doubt,
        @Nullable Instant startedAt,
        boolean mayRepeat,
        RepairRecord.@Nullable State announced) {

    Entry(RepairRecord repair, Finding finding, @Nullable String doubt) {
        this(repair, finding, null, doubt, null, false, null);
    }

    Entry with(RepairRecord changed) {
        return new Entry(changed, request, target, doubt, startedAt, mayRepeat, announced);
    }

    Entry with(RepairRecord.State state, String note, Instant now) {
        return with(repair.with(state, note, now));
    }

    Entry started(Instant now) {
        return new Entry(
                repair.with(RepairRecord.State.RUNNING, "under way", now),
                request,
                target,
                doubt,
                now,
                mayRepeat,
                announced);
    }

    Entry announcedAs(RepairRecord.@Nullable State state) {
        return new Entry(repair, request, target, doubt, startedAt, mayRepeat, state);
    }

    /** Leave to repeat a call is good for one step. */
    Entry staged(int index, Call.Stage stage, @Nullable Instant sentAt, @Nullable String requestId) {
        Call call = repair.calls().get(index);
        var changed = repair.withCall(index, new Call(call.act(), call.request(), stage, sentAt, requestId));
        return new Entry(changed, request, target, doubt, startedAt, false, announced);
    }

    Entry approved(Instant now) {
        var changed = repair.approved(now).with(RepairRecord.State.PROPOSED, "approved", now);
        return new Entry(
                changed, request, target, doubt, startedAt, mayRepeat || is(RepairRecord.State.FAILED), announced);
    }

    /** Hands it back to the operator. An earlier approval did not cover this doubt, so it lapses. */
    Entry doubted(String news, Instant now) {
        String all = doubt == null ? news : doubt.contains(news) ? doubt : doubt + "; " + news;
        var changed = new RepairRecord(
                repair.id(),
                repair.findingId(),
                repair.kind(),
                repair.subject(),
                hasActed() ? RepairRecord.State.FAILED : RepairRecord.State.PROPOSED,
                repair.summary(),
                Gate.NEEDS_APPROVAL + all,
                repair.calls(),
                repair.createdAt(),
                now,
                null);
        return new Entry(changed, request, target, all, startedAt, false, announced);
    }

    Entry about(Finding finding) {
        return new Entry(repair, finding, target, doubt, startedAt, mayRepeat, announced);
    }

    /** Whether it is a {@link Mender}'s, and so has an {@link #aim}, a {@link #chore} and a {@link #finding}. */
    boolean isChore() {
        return target != null && target.chore() != null;
    }

    /** Whether it mends a leak or a mismatch, for which no user waits. */
    boolean isTidying() {
        return isChore() && finding().operation() == null;
    }

    Chore chore() {
        return requireNonNull(aim().chore());
    }

    Entry aimedAt(Target seen) {
        return new Entry(repair, request, seen, doubt, startedAt, mayRepeat, announced);
    }

    /** Whether a {@link Remedy} carries it out, so that it has an {@link #aim}. */
    boolean isRecovery() {
        return target != null;
    }

    Finding finding() {
        return requireNonNull(request);
    }

    Target aim() {
        return requireNonNull(target);
    }

    Optional<Finding> findingAmong(List<Finding> open) {
        return open.stream()
                .filter(finding -> finding.id().equals(repair.findingId()))
                .findFirst();
    }

    String subjectId() {
        return repair.subject().id();
    }

    Call call(int index) {
        return repair.calls().get(index);
    }

    boolean is(RepairKind kind) {
        return repair.kind() == kind;
    }

    /** Whether it waits to start, or can still be held back. */
    boolean isAtGate() {
        return is(RepairRecord.State.PROPOSED) || (is(RepairRecord.State.RUNNING) && !hasActed());
    }

    String id() {
        return repair.id();
    }

    boolean is(RepairRecord.State state) {
        return repair.state() == state;
    }

    boolean isApproved() {
        return repair.approvedAt() != null;
    }

    /** An approval covers only the doubts that the operator was shown. */
    boolean isApprovedDespite(String news) {
        return isApproved() && requireNonNullElse(doubt, "").contains(news);
    }

    boolean hasActed() {
        return repair.calls().stream().anyMatch(call -> call.stage() != Call.Stage.PLANNED);
    }

    boolean hasCallsLeft() {
        return repair.calls().stream().anyMatch(call -> call.stage() != Call.Stage.DONE);
    }

    boolean isOver() {
        return !is(RepairRecord.State.PROPOSED) && !is(RepairRecord.State.RUNNING);
    }

    boolean isAnnounced() {
        return repair.state() == announced;
    }

    List<Act> acts() {
        return repair.calls().stream().map(Call::act).toList();
    }
}
