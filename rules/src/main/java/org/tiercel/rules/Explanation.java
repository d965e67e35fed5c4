package org.tiercel.rules;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;

/** The words of a finding. */
record Explanation(Finding.Reason reason, String summary, String cause, String advice, List<Evidence> evidence) {
    /** The request that a finding is about. */
    record Place(
            Request request, Position position, @Nullable String projectId) {}

    Finding about(String id, Subject subject, @Nullable Place place, List<Subject> affected, Instant openedAt) {
        Finding.Kind kind = reason.kind();
        boolean mild = kind == Finding.Kind.SLOW_REQUEST
                || kind == Finding.Kind.BLIND_SPOT
                || kind == Finding.Kind.REFUSED_MESSAGE;
        ServiceId owner = place == null ? null : place.position().owner();
        return new Finding(
                id,
                kind,
                Finding.State.OPEN,
                mild ? Finding.Severity.WARNING : Finding.Severity.CRITICAL,
                subject,
                summary,
                cause,
                reason,
                advice,
                List.of(),
                Map.of(),
                evidence.stream().sorted(Comparator.comparing(Evidence::at)).toList(),
                place == null ? null : place.request().id(),
                place == null ? null : place.request().operation(),
                place == null ? null : place.position().step(),
                owner == null ? null : owner.id(),
                place == null ? null : place.projectId(),
                affected,
                null,
                openedAt,
                null,
                null);
    }
}
