package org.tiercel.reconciler;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.tiercel.core.Finding;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Operation;
import org.tiercel.core.Subject;

/** An open finding, of which only what a repair goes by is given. */
record Found(String id, Reason reason, Subject subject, String summary, Instant at) {
    Finding ofRequest(String request, Operation operation, String owner, String projectId) {
        return finding(request, operation, owner, projectId, List.of());
    }

    Finding affecting(Subject... affected) {
        return finding(null, null, null, null, List.of(affected));
    }

    private Finding finding(
            String request, Operation operation, String owner, String projectId, List<Subject> affected) {
        return new Finding(
                id,
                reason.kind(),
                Finding.State.OPEN,
                Finding.Severity.CRITICAL,
                subject,
                summary,
                "cause",
                reason,
                "advice",
                List.of(),
                Map.of(),
                List.of(),
                request,
                operation,
                null,
                owner,
                projectId,
                affected,
                null,
                at,
                null,
                null);
    }
}
