package org.tiercel.core;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Something wrong, and why Tiercel believes it.
 *
 * @param reason the cause as a word for programs
 * @param advice what a person can do about it
 * @param commands what a person would type to mend it, in order, quoted for a shell
 * @param details ids and states that its repair goes by, such as {@code image_id}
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
        List<String> commands,
        Map<String, String> details,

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
        ORPHAN,
        STATE_MISMATCH,
        RISKY_SETTING,

        BLIND_SPOT,
        REFUSED_MESSAGE,
        STACK_FAULT,
        SPOT_FAULT
    }

    public enum State {
        OPEN,
        RESOLVED
    }

    public enum Severity {
        WARNING,
        CRITICAL
    }

    /** The detail that names a handler whose start Nova never recorded. */
    public static final String UNRECORDED = "unrecorded";

    /** The detail that is present where a process that has only stalled may yet let the request go on. */
    public static final String MAY_GO_ON = "may_go_on";

    /** The detail that is present where a compute that has restarted may have started the guest of its own accord. */
    public static final String GUEST_MAY_RUN = "guest_may_run";

    /** Each reason belongs to one kind of finding. */
    public enum Reason {
        OWNER_DOWN(Kind.STUCK_REQUEST),
        OWNER_RESTARTED(Kind.STUCK_REQUEST),
        OWNER_EXITED(Kind.STUCK_REQUEST),
        OWNER_FENCED(Kind.STUCK_REQUEST),
        OWNER_GAVE_UP(Kind.STUCK_REQUEST),
        NEVER_RECEIVED(Kind.LOST_CAST),
        NEVER_SENT(Kind.LOST_CAST),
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
        PORT_ORPHANED(Kind.ORPHAN),
        FLOATING_IP_ORPHANED(Kind.ORPHAN),
        ALLOCATION_ORPHANED(Kind.ORPHAN),
        ALLOCATION_UNBUILT(Kind.ORPHAN),
        ATTACHMENT_ORPHANED(Kind.ORPHAN),
        GUEST_ORPHANED(Kind.ORPHAN),
        IMAGE_ABANDONED(Kind.ORPHAN),
        ALLOCATION_MISPLACED(Kind.STATE_MISMATCH),
        ALLOCATION_MISSING(Kind.STATE_MISMATCH),
        MIGRATION_UNENDED(Kind.STATE_MISMATCH),
        ATTACHMENT_DISPUTED(Kind.STATE_MISMATCH),
        ERROR_WITH_GUEST(Kind.STATE_MISMATCH),
        ACTIVE_WITHOUT_GUEST(Kind.STATE_MISMATCH),
        DELETE_FAILED(Kind.STATE_MISMATCH),
        TIMEOUT_MISSING(Kind.RISKY_SETTING),
        TIMEOUTS_CONTRADICT(Kind.RISKY_SETTING),
        CANNOT_SEE(Kind.BLIND_SPOT),
        SPY_SILENT(Kind.BLIND_SPOT),
        HOST_CUT_OFF(Kind.BLIND_SPOT),
        SPY_DROPPED_EVENTS(Kind.BLIND_SPOT),
        COMMAND_REFUSED(Kind.REFUSED_MESSAGE),
        REPORT_FORGED(Kind.REFUSED_MESSAGE),
        RESOURCE_FAILED(Kind.STACK_FAULT),
        SOFTWARE_FAILED(Kind.STACK_FAULT),
        STACK_DRIFTED(Kind.STACK_FAULT),
        BID_MALFORMED(Kind.SPOT_FAULT),
        CAP_UNAPPLIED(Kind.SPOT_FAULT),
        PRICE_UNKNOWN(Kind.SPOT_FAULT),
        STOP_FAILED(Kind.SPOT_FAULT);

        private final Kind kind;

        Reason(Kind kind) {
            this.kind = kind;
        }

        public Kind kind() {
            return kind;
        }
    }

    /** An open one that rests on Tiercel's own word, a line of evidence for each line, and has no id yet. */
    public static Finding unnumbered(
            Reason reason,
            Severity severity,
            Subject subject,
            String summary,
            String cause,
            String advice,
            Map<String, String> details,
            List<String> lines,
            @Nullable String projectId,
            Instant now) {
        var evidence = lines.stream()
                .map(line -> new Evidence(now, Evidence.Source.TIERCEL, line))
                .toList();
        return new Finding(
                "",
                reason.kind(),
                State.OPEN,
                severity,
                subject,
                summary,
                cause,
                reason,
                advice,
                List.of(),
                details,
                evidence,
                null,
                null,
                null,
                null,
                projectId,
                List.of(),
                null,
                now,
                null,
                null);
    }

    public boolean isOpen() {
        return state == State.OPEN;
    }

    public Finding causedBy(@Nullable String findingId) {
        return copy(state, commands, details, findingId, resolvedAt, resolution);
    }

    public Finding mendedBy(List<String> byHand, Map<String, String> facts) {
        return copy(state, byHand, facts, causedBy, resolvedAt, resolution);
    }

    public Finding resolved(Instant at, String how) {
        return copy(State.RESOLVED, commands, details, causedBy, at, how);
    }

    /** The same, as that opening of it. */
    public Finding as(String otherId, Instant at) {
        return new Finding(
                otherId,
                kind,
                state,
                severity,
                subject,
                summary,
                cause,
                reason,
                advice,
                commands,
                details,
                evidence,
                requestId,
                operation,
                step,
                owner,
                projectId,
                affected,
                causedBy,
                at,
                resolvedAt,
                resolution);
    }

    private Finding copy(
            State newState,
            List<String> byHand,
            Map<String, String> facts,
            @Nullable String findingId,
            @Nullable Instant endedAt,
            @Nullable String how) {
        return new Finding(
                id, kind, newState, severity, subject, summary, cause, reason, advice, byHand, facts, evidence,
                requestId, operation, step, owner, projectId, affected, findingId, openedAt, endedAt, how);
    }
}
