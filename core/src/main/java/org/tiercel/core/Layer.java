package org.tiercel.core;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The health of one layer that Tiercel watches.
 *
 * @param host null for a service whose workers share a queue
 */
public record Layer(String id, String name, @Nullable String host, State state, String detail, Instant since) {
    /** The name of the layer that is a host itself. */
    public static final String HOST = "host";

    /** The name of the layer that is a host's spy. */
    public static final String SPY = "spy";

    /** Silence gives only {@code SUSPECT}. {@code DOWN} is the word of a kernel or of a power controller. */
    public enum State {
        UP,
        SUSPECT,
        DOWN
    }

    /** For a compute, this is also its {@link ServiceId#id}. */
    public static String id(String name, String host) {
        return name + ":" + host;
    }
}
