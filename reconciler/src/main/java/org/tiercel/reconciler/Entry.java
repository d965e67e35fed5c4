package org.tiercel.reconciler;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Finding;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.repair.RepairRecord;

/**
 * A repair as the journal keeps it: with its finding, which may be resolved by the repair's own first call.
 *
 * @param doubt why a person must approve it
 * @param startedAt when it last began to run
 * @param announced the last state that Kafka is known to have
 */
record Entry(
        RepairRecord repair,
        Finding finding,
        @Nullable String doubt,
        @Nullable Instant startedAt,
        RepairRecord.@Nullable State announced) {

    Entry with(RepairRecord changed) {
        return new Entry(changed, finding, doubt, startedAt, announced);
    }

    Entry with(RepairRecord.State state, String note, Instant now) {
        return with(repair.with(state, note, now));
    }

    Entry started(Instant now) {
        return new Entry(repair.with(RepairRecord.State.RUNNING, "under way", now), finding, doubt, now, announced);
    }

    Entry announcedAs(RepairRecord.@Nullable State state) {
        return new Entry(repair, finding, doubt, startedAt, state);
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

    boolean hasActed() {
        return repair.calls().stream().anyMatch(call -> call.stage() != RepairRecord.Call.Stage.PLANNED);
    }

    List<Act> acts() {
        return repair.calls().stream().map(RepairRecord.Call::act).toList();
    }
}
