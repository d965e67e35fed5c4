package org.tiercel.rules;

import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import org.tiercel.core.Finding;
import org.tiercel.core.audit.Flaw;
import org.tiercel.core.audit.Seen;

/** Turns a confirmed flaw into a finding. */
public final class AuditFindings {
    private AuditFindings() {}

    public static Finding of(Flaw flaw, Seen seen, String id, Instant openedAt) {
        var details = new TreeMap<>(flaw.details());
        if (seen.forgottenBy() != null) {
            details.put(Seen.FORGOTTEN_BY, seen.forgottenBy());
        }
        // The other flaws waste or misstate something. Here a user's server is down while it seems well.
        boolean hurts = flaw.reason() == Finding.Reason.ACTIVE_WITHOUT_GUEST;
        return new Finding(
                id,
                flaw.reason().kind(),
                Finding.State.OPEN,
                hurts ? Finding.Severity.CRITICAL : Finding.Severity.WARNING,
                flaw.subject(),
                flaw.summary(),
                flaw.cause(),
                flaw.reason(),
                flaw.advice(),
                flaw.commands(),
                details,
                flaw.evidence(),
                null,
                null,
                null,
                null,
                flaw.projectId(),
                List.of(),
                null,
                openedAt,
                null,
                null);
    }
}
