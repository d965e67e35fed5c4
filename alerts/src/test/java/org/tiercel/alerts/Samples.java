package org.tiercel.alerts;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.tiercel.core.Finding;
import org.tiercel.core.Operation;
import org.tiercel.core.Subject;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairRecord;

/** Findings and repairs, timed in seconds from one start. */
final class Samples {
    private static final Subject SERVER = new Subject(Subject.Type.SERVER, "9f0c", "wéb-3");

    private Samples() {}

    static Instant at(int second) {
        return Instant.parse("2026-12-25T10:15:00Z").plusSeconds(second);
    }

    static Finding finding(String id, int second) {
        return finding(id, second, Finding.Kind.LOST_CAST, Finding.Severity.CRITICAL, "summary");
    }

    static Finding finding(String id, int second, Finding.Kind kind, Finding.Severity severity, String summary) {
        return new Finding(
                id,
                kind,
                Finding.State.OPEN,
                severity,
                SERVER,
                summary,
                "cause",
                Finding.Reason.NEVER_RECEIVED,
                "advice",
                List.of(),
                Map.of(),
                List.of(),
                "req-1",
                Operation.STOP,
                null,
                null,
                null,
                List.of(),
                null,
                at(second),
                null,
                null);
    }

    static RepairRecord proposal(String id, int second) {
        return new RepairRecord(
                id,
                "f-1",
                RepairKind.FINISH_STOP,
                SERVER,
                RepairRecord.State.PROPOSED,
                "summary",
                "note",
                List.of(),
                at(second),
                at(second),
                null);
    }
}
