package org.tiercel.core.spy;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a spy sends. It holds no time of day, so a host's clock may be wrong or jump. */
public sealed interface Report {
    String host();

    /** Random, and another at each start of the spy. */
    String run();

    /** When it was handed to Kafka, in milliseconds since the run began, by a clock that never jumps. */
    long uptime();

    /**
     * The heartbeat, for all of a host's layers. It is never logged or sent again.
     *
     * @param every the milliseconds between beats
     * @param epoch the highest that the spy has seen in a genuine order
     * @param addresses each a {@code host:port} where peers can probe the spy
     * @param logged the number of the last happening that {@code layers} reflects; 0 before the first
     * @param guestIds the servers whose guests run, in a run's first beat, for each new leader, and once a minute
     */
    record Beat(
            String host,
            String run,
            long uptime,
            int every,
            long epoch,
            List<String> addresses,
            String log,
            long logged,
            List<Watched> layers,
            int guests,
            @Nullable List<String> guestIds)
            implements Report {}

    /**
     * Happenings, oldest first.
     *
     * @param log random, and another only when the spy has lost its log
     * @param more whether the log held later ones when this was sent
     */
    record Batch(String host, String run, long uptime, String log, List<Entry> entries, boolean more)
            implements Report {}

    /**
     * @param number from 1; grows within a log and is never used twice, but may skip
     * @param age the milliseconds from the happening to the batch's {@code uptime}
     */
    record Entry(long number, long age, Happening what) {}

    /** How an order ended. It is never logged or sent again. */
    record Answer(String host, String run, long uptime, String orderId, Outcome outcome) implements Report {}
}
