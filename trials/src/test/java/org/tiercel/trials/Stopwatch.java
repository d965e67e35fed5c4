package org.tiercel.trials;

import java.util.concurrent.atomic.AtomicInteger;

/** Starts at the first of a known number of things, so that connecting is not timed. */
public final class Stopwatch {
    private final int expected;
    private final AtomicInteger seen = new AtomicInteger();
    private volatile long began;

    public Stopwatch(int expected) {
        this.expected = expected;
    }

    /** Returns how many there have been. */
    public int count() {
        int now = seen.incrementAndGet();
        if (now == 1) {
            began = System.nanoTime();
        }
        return now;
    }

    public boolean isOver() {
        return seen.get() >= expected;
    }

    /** @param ended by {@code nanoTime} */
    public double rate(long ended) {
        return expected * 1e9 / (ended - began);
    }
}
