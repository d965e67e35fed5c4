package org.tiercel.core;

import java.time.Instant;

/** Something that Tiercel saw, timed by its own clock. */
public record Evidence(Instant at, Source source, String text) {
    public enum Source {
        NOTIFICATION,
        CAST,
        RECEIPT,
        PING,
        QUEUE,
        API,
        SPY,
        PEER,
        FENCE,
        TIERCEL
    }
}
