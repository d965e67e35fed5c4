package org.tiercel.web;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.Operation;
import org.tiercel.core.Overview;
import org.tiercel.core.RequestTrace;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;

/** Joins traces to the findings that say where they stopped. A finding outlives its trace, and then stands in for it. */
final class Traces {
    private Traces() {}

    static List<RequestTrace> all(Overview overview) {
        return join(overview.traces(), overview.findings().stream());
    }

    static List<RequestTrace> of(Overview overview, String requestId) {
        return join(
                overview.request(requestId),
                overview.findings().stream().filter(finding -> requestId.equals(finding.requestId())));
    }

    static String key(RequestTrace trace) {
        return key(trace.subject(), trace.operation(), trace.requestId());
    }

    private static String key(Subject subject, @Nullable Operation operation, @Nullable String requestId) {
        return subject.id() + "/" + operation + "/" + requestId;
    }

    private static List<RequestTrace> join(Collection<RequestTrace> traces, Stream<Finding> findings) {
        var joined = new LinkedHashMap<String, RequestTrace>();
        traces.forEach(trace -> joined.put(key(trace), trace));
        findings.filter(finding -> finding.operation() != null)
                .sorted(Comparator.comparing(Finding::openedAt).reversed())
                .forEach(finding -> joined.compute(
                        key(finding.subject(), finding.operation(), finding.requestId()),
                        (key, trace) -> stop(trace == null ? recall(finding) : trace, finding)));
        return List.copyOf(joined.values());
    }

    private static RequestTrace stop(RequestTrace trace, Finding finding) {
        if (trace.stopped() != null || finding.kind() == Finding.Kind.SLOW_REQUEST) {
            return trace;
        }
        return trace.stoppedAt(
                new RequestTrace.Stop(service(finding), step(finding), finding.openedAt(), finding.id()));
    }

    private static RequestTrace recall(Finding finding) {
        Instant start = finding.evidence().stream()
                .map(Evidence::at)
                .min(Comparator.naturalOrder())
                .orElse(finding.openedAt());
        return new RequestTrace(
                finding.requestId(),
                requireNonNull(finding.operation()),
                finding.subject(),
                finding.isOpen() ? RequestTrace.State.RUNNING : RequestTrace.State.ENDED,
                step(finding),
                finding.owner(),
                start,
                finding.resolvedAt(),
                finding.evidence(),
                finding.projectId(),
                List.of(new RequestTrace.Span(service(finding), step(finding), start, finding.resolvedAt())),
                null);
    }

    private static String service(Finding finding) {
        return finding.owner() == null
                ? "unknown"
                : ServiceId.parse(finding.owner()).label();
    }

    private static String step(Finding finding) {
        return requireNonNullElse(finding.step(), "unknown");
    }
}
