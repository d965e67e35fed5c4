package org.tiercel.core;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A token bucket: so many uses in a period, all of which may come at once. Safe for many threads. */
public final class Budget {
    private final double capacity;
    private final double perNano;
    private double tokens;
    private long filledAt = System.nanoTime();

    public Budget(int uses, Duration period) {
        capacity = uses;
        perNano = capacity / period.toNanos();
        tokens = capacity;
    }

    public boolean tryTake() {
        return tryTake(0);
    }

    /** Only while that leaves half of the rest, so that work that can wait never keeps other work waiting. */
    public boolean tryTakeSpare() {
        return tryTake((capacity - 1) / 2);
    }

    private synchronized boolean tryTake(double reserve) {
        long now = System.nanoTime();
        tokens = Math.min(capacity, tokens + (now - filledAt) * perNano);
        filledAt = now;
        if (tokens < 1 + reserve) {
            return false;
        }
        tokens--;
        return true;
    }

    /** Spends one use even where none is left, at the cost of later ones. */
    public synchronized void owe() {
        tokens--;
    }

    public void take() throws InterruptedException {
        while (!tryTake()) {
            TimeUnit.NANOSECONDS.sleep((long) (1 / perNano));
        }
    }

    /** Waits for a spare use, but for at most one period; then for any. */
    public void takeSpare() throws InterruptedException {
        for (int turn = 0; turn < capacity; turn++) {
            if (tryTakeSpare()) {
                return;
            }
            TimeUnit.NANOSECONDS.sleep((long) (1 / perNano));
        }
        take();
    }
}
