package org.tiercel.core.repair;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Subject;
import org.tiercel.core.cloud.Act;

/**
 * One repair, from its proposal to its end.
 *
 * @param summary what it does
 * @param note why it waits, or how it ended
 */
public record RepairRecord(
        String id,
        String findingId,
        RepairKind kind,
        Subject subject,
        State state,
        String summary,
        String note,
        List<Call> calls,
        Instant createdAt,
        Instant updatedAt,
        @Nullable Instant approvedAt) {

    public enum State {
        PROPOSED,
        RUNNING,
        VERIFIED,
        SKIPPED,
        FAILED,
        REJECTED
    }

    /**
     * @param request the exact call
     * @param requestId what the cloud named it
     */
    public record Call(
            Act act,
            String request,
            Stage stage,
            @Nullable Instant sentAt,
            @Nullable String requestId) {
        public enum Stage {
            PLANNED,
            /** Journalled and perhaps sent: its outcome is not known. */
            SENDING,
            DONE
        }
    }

    public boolean awaitsApproval() {
        return state == State.PROPOSED && approvedAt == null;
    }

    /** Whether it failed with calls left, which an approval lets it make. */
    public boolean canGoOn() {
        return state == State.FAILED
                && kind != RepairKind.REDELIVER
                && calls.stream().anyMatch(call -> call.stage() != Call.Stage.DONE);
    }

    public RepairRecord with(State state, String note, Instant now) {
        return new RepairRecord(id, findingId, kind, subject, state, summary, note, calls, createdAt, now, approvedAt);
    }

    public RepairRecord withCall(int index, Call call) {
        var changed = new ArrayList<>(calls);
        changed.set(index, call);
        return new RepairRecord(
                id,
                findingId,
                kind,
                subject,
                state,
                summary,
                note,
                List.copyOf(changed),
                createdAt,
                updatedAt,
                approvedAt);
    }

    public RepairRecord approved(Instant now) {
        return new RepairRecord(id, findingId, kind, subject, state, summary, note, calls, createdAt, now, now);
    }
}
