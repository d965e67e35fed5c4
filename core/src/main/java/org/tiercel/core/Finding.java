package org.tiercel.core;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something wrong, and why Tiercel believes it.
 *
 * @param reason the cause as a word for programs
 * @param advice what a person can do about it
 * @param step where the request stopped
 * @param owner the id of the service that has the request, or should have it
 * @param affected the servers, or the services, that a failed layer took with it
 * @param causedBy the finding of the failed layer that took this request with it
 */
public record Finding(
        String id,
        Kind kind,
        State state,
        Severity severity,
        Subject subject,
        String summary,
        String cause,
        Reason reason,
        String advice,
        List<Evidence> evidence,
        @Nullable String requestId,
        @Nullable Operation operation,
        @Nullable String step,
        @Nullable String owner,
        @Nullable String projectId,
        List<Subject> affected,
        @Nullable String causedBy,
        Instant openedAt,
        @Nullable Instant resolvedAt,
        @Nullable String resolution) {

    public enum Kind {
        STUCK_REQUEST,
        LOST_CAST,
        SLOW_REQUEST,
        FAILED_LAYER,
        BLIND_SPOT,
        REFUSED_MESSAGE
    }

    public enum State {
        OPEN,
        RESOLVED
    }

    public enum Severity {
        WARNING,
        CRITICAL
    }

    /** Each reason belongs to one kind of finding. */
    public enum Reason {
        OWNER_DOWN(Kind.STUCK_REQUEST),
        OWNER_RESTARTED(Kind.STUCK_REQUEST),
        OWNER_EXITED(Kind.STUCK_REQUEST),
        OWNER_FENCED(Kind.STUCK_REQUEST),
        NEVER_RECEIVED(Kind.LOST_CAST),
        OVERDUE(Kind.SLOW_REQUEST),
        SERVICE_DOWN(Kind.FAILED_LAYER),
        SERVICE_DEAF(Kind.FAILED_LAYER),
        SERVICE_SILENT(Kind.FAILED_LAYER),
        PROCESS_EXITED(Kind.FAILED_LAYER),
        PROCESS_WEDGED(Kind.FAILED_LAYER),
        GUEST_EXITED(Kind.FAILED_LAYER),
        HOST_UNREACHABLE(Kind.FAILED_LAYER),
        FENCE_FAILED(Kind.FAILED_LAYER),
        HOST_FENCED(Kind.FAILED_LAYER),
        MASS_FAILURE(Kind.FAILED_LAYER),
        CANNOT_SEE(Kind.BLIND_SPOT),
        SPY_SILENT(Kind.BLIND_SPOT),
        HOST_CUT_OFF(Kind.BLIND_SPOT),
        SPY_DROPPED_EVENTS(Kind.BLIND_SPOT),
        COMMAND_REFUSED(Kind.REFUSED_MESSAGE),
        REPORT_FORGED(Kind.REFUSED_MESSAGE);

        private final Kind kind;

        Reason(Kind kind) {
            this.kind = kind;
        }

        public Kind kind() {
            return kind;
        }
    }

    public boolean isOpen() {
        return state == State.OPEN;
    }

    public Finding causedBy(@Nullable String findingId) {
        return new Finding(
                id,
                kind,
                state,
                severity,
                subject,
                summary,
                cause,
                reason,
                advice,
                evidence,
                requestId,
                operation,
                step,
                owner,
                projectId,
                affected,
                findingId,
                openedAt,
                resolvedAt,
                resolution);
    }

    public Finding resolved(Instant at, String how) {
        return new Finding(
                id,
                kind,
                State.RESOLVED,
                severity,
                subject,
                summary,
                cause,
                reason,
                advice,
                evidence,
                requestId,
                operation,
                step,
                owner,
                projectId,
                affected,
                causedBy,
                openedAt,
                at,
                how);
    }
}
