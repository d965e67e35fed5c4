package org.tiercel.ingest;

import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;
import org.tiercel.bus.Outlet;
import org.tiercel.core.Event;

/**
 * Slows the taps down while the detectors are behind. A backlog of notifications then waits in RabbitMQ, and not in the
 * one stream of events, where heartbeats and deaths would have to queue behind it.
 */
final class BackPressure {
    private static final Duration GLANCE = Duration.ofMillis(25);

    /** The last tick that the detectors have read may be this old with nothing amiss. */
    private static final Duration USUAL_LAG = Duration.ofMillis(1500);

    /** A tap must still get to its sights. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(1);

    /** Detectors that stand still are not helped by waiting, and Kafka keeps more than RabbitMQ does. */
    private static final Duration STANDSTILL = Duration.ofSeconds(5);

    private static final Duration FAR_BEHIND = Duration.ofSeconds(5);
    private static final Duration SLOW_TICK = Duration.ofSeconds(2);

    private final Supplier<Instant> detectedUpTo;
    private Instant lastSeen;
    private Instant movedAt = Instant.MIN;
    private Instant tickedAt = Instant.MIN;

    BackPressure(Supplier<Instant> detectedUpTo) {
        this.detectedUpTo = detectedUpTo;
        lastSeen = detectedUpTo.get();
    }

    /** Waits after it has published. The broker then sends no more than one prefetch a second for each queue. */
    Outlet<Event> on(Outlet<Event> events) {
        return batch -> {
            events.publish(batch);
            Instant began = Instant.now();
            while (holds(Instant.now()) && !Due.after(began, LONGEST_WAIT, Instant.now())) {
                Thread.sleep(GLANCE.toMillis());
            }
        };
    }

    /** A tick may cost a look at every host, so detectors that are far behind get fewer. */
    synchronized boolean takeTick(Instant now) {
        if (holds(now) && Due.after(lastSeen, FAR_BEHIND, now) && !Due.after(tickedAt, SLOW_TICK, now)) {
            return false;
        }
        tickedAt = now;
        return true;
    }

    synchronized boolean holds(Instant now) {
        Instant detected = detectedUpTo.get();
        if (!detected.equals(lastSeen)) {
            lastSeen = detected;
            movedAt = now;
        }
        return detected.isBefore(now.minus(USUAL_LAG)) && !Due.after(movedAt, STANDSTILL, now);
    }
}
