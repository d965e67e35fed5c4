package org.tiercel.spy.link;

import java.util.UUID;
import java.util.function.LongSupplier;

/**
 * One life of a spy, from its start to its exit.
 *
 * @param clock milliseconds since the start
 */
public record Run(String host, String id, LongSupplier clock) {
    public static Run begin(String host) {
        long start = System.nanoTime();
        return new Run(host, UUID.randomUUID().toString(), () -> (System.nanoTime() - start) / 1_000_000);
    }

    public long uptime() {
        return clock.getAsLong();
    }
}
