package org.tiercel.core;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The way of one request for one server. A request that creates many servers has a trace for each.
 *
 * @param owner the id of the service that has the request, or should have it
 */
public record RequestTrace(
        @Nullable String requestId,
        Operation operation,
        Subject subject,
        State state,
        String step,
        @Nullable String owner,
        Instant startedAt,
        @Nullable Instant endedAt,
        List<Evidence> timeline,
        @Nullable String projectId,
        List<Span> spans,
        @Nullable Stop stopped) {

    /** One service's time with the request, at one step. */
    public record Span(
            String service,
            String step,
            Instant startedAt,
            @Nullable Instant endedAt) {}

    /** Where a finding says that it went no further. */
    public record Stop(String service, String step, Instant at, String findingId) {}

    /** Of a request whose project and spans are not known. */
    public RequestTrace(
            @Nullable String requestId,
            Operation operation,
            Subject subject,
            State state,
            String step,
            @Nullable String owner,
            Instant startedAt,
            @Nullable Instant endedAt,
            List<Evidence> timeline) {
        this(requestId, operation, subject, state, step, owner, startedAt, endedAt, timeline, null, List.of(), null);
    }

    public RequestTrace stoppedAt(Stop stop) {
        return new RequestTrace(
                requestId, operation, subject, state, step, owner, startedAt, endedAt, timeline, projectId, spans,
                stop);
    }

    public enum State {
        RUNNING,
        ENDED
    }
}
