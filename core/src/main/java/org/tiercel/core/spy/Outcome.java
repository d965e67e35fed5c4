package org.tiercel.core.spy;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What came of an order.
 *
 * @param unmet of caps: each server whose cap could not be set or lifted, with the cause
 */
public record Outcome(
        Result result, String detail, @Nullable Map<String, String> unmet) {
    public Outcome(Result result, String detail) {
        this(result, detail, null);
    }

    public enum Result {
        /** Carried out. Of a probe: the other host's spy answered. */
        DONE,
        /** Of a probe: the other host's kernel took or refused the connection, and its spy said nothing. */
        HOST_ONLY,
        /** Of a probe: no address gave any sign of life. */
        UNREACHABLE,
        /** Nothing was done, and nothing will be. */
        REFUSED,
        /** It was tried, and did not work. */
        FAILED,
        /** No answer came. Tiercel says this, never a spy. */
        UNKNOWN
    }
}
