package org.tiercel.reconciler;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Subject;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.repair.RepairRecord.Call;
import org.tiercel.core.repair.RepairRecord.State;

/**
 * The repair of a service or a host, before it is in the journal.
 *
 * @param findingId empty where the finding is no longer known
 */
record Draft(String id, String findingId, RepairKind kind, Subject subject, Target target, Instant now) {
    static Call call(Act act, String request) {
        return new Call(act, request, Call.Stage.PLANNED, null, null);
    }

    static Call cloudCall(Act act, String id) {
        return call(act, act.describe(id));
    }

    Entry proposed(String summary, List<Call> calls, List<String> doubts) {
        return entry(State.PROPOSED, summary, "", calls, doubts.isEmpty() ? null : String.join("; ", doubts));
    }

    Entry skipped(String reason) {
        return entry(State.SKIPPED, "leave it alone", reason, List.of(), null);
    }

    private Entry entry(State state, String summary, String note, List<Call> calls, @Nullable String doubt) {
        var repair = new RepairRecord(id, findingId, kind, subject, state, summary, note, calls, now, now, null);
        return new Entry(repair, null, target, doubt, null, false, null);
    }
}
