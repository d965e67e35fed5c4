package org.tiercel.core.repair;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An operator's hold on the reconciler. Every method may block for a few seconds. */
public interface Steering {
    /** Newest first. */
    List<RepairRecord> repairs() throws Refusal;

    /**
     * Lets a proposed repair run, or a failed one go on. The cloud is read again first.
     *
     * @param seen its {@code updatedAt} as the operator was shown it; it is refused if it has changed since
     */
    RepairRecord approve(String repairId, @Nullable Instant seen) throws Refusal;

    RepairRecord reject(String repairId) throws Refusal;

    Control control() throws Refusal;

    Control pause() throws Refusal;

    /** Ends a pause, and releases the brake. */
    Control resume() throws Refusal;

    /** Its message is for the operator. */
    final class Refusal extends Exception {
        private static final long serialVersionUID = 1L;

        public enum Why {
            NOT_FOUND,
            BAD_INPUT,
            WRONG_STATE,
            UNAVAILABLE
        }

        private final Why why;

        public Refusal(Why why, String message) {
            super(message);
            this.why = why;
        }

        public Why why() {
            return why;
        }
    }
}
