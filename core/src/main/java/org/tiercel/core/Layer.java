package org.tiercel.core;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The health of one layer that Tiercel watches.
 *
 * @param host null for a service whose workers share a queue
 */
public record Layer(String id, String name, @Nullable String host, State state, String detail, Instant since) {
    /** Silence gives only {@code SUSPECT}. */
    public enum State {
        UP,
        SUSPECT
    }
}
