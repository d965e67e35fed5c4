package org.tiercel.simulator.broker;

import java.time.Duration;
import org.tiercel.oslo.Broker;

/**
 * A queue's limits. Past either, its oldest waiting messages are dropped.
 *
 * @param bytes of the bodies that wait
 */
public record Bounds(long bytes, Duration age) {
    /** As oslo.messaging declares its queues. */
    public static final Bounds NONE = new Bounds(Long.MAX_VALUE, Duration.ofDays(36_500));

    /** As Tiercel declares its own. */
    public static final Bounds TIERCELS = new Bounds(Broker.QUEUE_BYTES, Broker.MESSAGE_LIFE);
}
