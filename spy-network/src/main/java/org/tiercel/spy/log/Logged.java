package org.tiercel.spy.log;

import org.tiercel.core.spy.Happening;

/** One record of the log. */
public record Logged(long number, Moment at, Happening what) {}
