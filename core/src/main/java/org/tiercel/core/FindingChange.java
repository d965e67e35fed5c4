package org.tiercel.core;

import java.time.Instant;

/** The finding as it now stands, and what happened to it. */
public record FindingChange(Change change, Instant at, Finding finding) {
    public enum Change {
        OPENED,
        /** Still open, with another cause or other effects; or repeated so that the topic retains it. */
        UPDATED,
        RESOLVED
    }
}
