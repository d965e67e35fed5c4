package org.tiercel.core.spot;

import java.time.Instant;

/** News for a spot server's owner. */
public record SpotChange(Type type, Instant at, SpotServer server) {
    public enum Type {
        /** Its state, bid, price or cap is another. */
        CHANGED,
        STOPPED,
        STOP_FAILED,
        /** It has been deleted, or has no bid any more. */
        ENDED
    }
}
