package org.tiercel.spy.log;

import static java.util.Objects.requireNonNull;

import org.tiercel.core.spy.Happening;

/** One record of the log. */
public record Logged(long number, Moment at, Happening what) {
    /** A stored record that lacks a part is damaged: it could never be sent, and would hold up all after it. */
    public Logged {
        requireNonNull(at.boot());
        requireNonNull(what);
    }
}
