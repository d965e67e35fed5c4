package org.tiercel.reconciler;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.repair.RepairRecord.State;

/** What a {@link Remedy} makes of a look or a call. */
sealed interface Verdict {
    Verdict GO = new Go(List.of(), null);
    Verdict DONE = new Done(null);
    Verdict AGAIN = new Again();

    /**
     * The call may be made.
     *
     * @param doubts why a person must have approved it, in words that are the same at every look
     * @param seen to be journalled with the call
     */
    record Go(List<String> doubts, @Nullable Target seen) implements Verdict {}

    /** A call that does less than the planned one takes its place. */
    record Instead(RepairRecord.Call call) implements Verdict {}

    record Wait(String note) implements Verdict {}

    /** The call has had its effect. */
    record Done(@Nullable String requestId) implements Verdict {}

    /** The call is planned again, and gets a fresh look. */
    record Again() implements Verdict {}

    /** The call was turned down, and changed nothing. */
    record Refused(State state, String note) implements Verdict {}

    /** The repair has failed, and an approval takes it up at the outcome of its first call. */
    record Setback(String note) implements Verdict {}

    record End(State state, String note) implements Verdict {}

    static Verdict verified(String note) {
        return new End(State.VERIFIED, note);
    }

    static Verdict skipped(String note) {
        return new End(State.SKIPPED, note);
    }

    static Verdict failed(String note) {
        return new End(State.FAILED, note);
    }
}
