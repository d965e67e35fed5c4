package org.tiercel.app.check;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.tiercel.core.Finding;
import org.tiercel.core.Ids;
import org.tiercel.core.Subject;
import org.tiercel.core.audit.Flaw;
import org.tiercel.core.audit.Gap;
import org.tiercel.core.audit.Seen;
import org.tiercel.rules.AuditFindings;

/** Flaws and gaps in the shape of the HTTP API. */
final class AsFinding {
    private AsFinding() {}

    static Finding of(Flaw flaw, Instant at) {
        return AuditFindings.of(
                flaw,
                Seen.NOTHING,
                Ids.of("f", flaw.reason(), flaw.subject().type(), flaw.subject().id()),
                at);
    }

    static Finding of(Gap gap, Instant at) {
        var flaw = new Flaw(
                Finding.Reason.CANNOT_SEE,
                new Subject(Subject.Type.CLOUD, gap.what(), gap.what()),
                "Tiercel could not see " + gap.what(),
                gap.why(),
                "Nothing is claimed about it. Remove the cause, and check again.",
                List.of(),
                List.of(),
                null,
                Map.of(),
                null);
        return of(flaw, at);
    }
}
