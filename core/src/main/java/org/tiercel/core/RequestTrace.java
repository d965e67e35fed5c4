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
        List<Evidence> timeline) {

    public enum State {
        RUNNING,
        ENDED
    }
}
