package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;

/** The waits that follow from how OpenStack works, and so are no settings. */
final class Patience {
    /** A receipt follows its cast within milliseconds; evidence must hold this long before it is looked at again. */
    static final Duration SECOND_LOOK = Duration.ofSeconds(2);

    /** One of a shared queue's workers may hold a cast while the others answer. */
    static final Duration SHARED_QUEUE = Duration.ofSeconds(30);

    /** Longer than {@code report_interval}: were the old process alive, it would have reported. */
    static final Duration RESTART = Duration.ofSeconds(15);

    /** Longer than {@code rpc_response_timeout}: a handler that waited for the conductor has given up by then. */
    static final Duration UNWITNESSED = Duration.ofSeconds(75);

    /** Longer than {@code rabbit_interval_max}: every service has reconnected to a broker that came back. */
    static final Duration RECONNECTION = Duration.ofSeconds(45);

    /** Longer than an ordinary restart of a service, or a pause in it. */
    static final Duration SILENCE = Duration.ofSeconds(30);

    /** For a compute to report twice, if each report is on time. */
    static final Duration TWO_REPORTS = SILENCE.multipliedBy(2);

    /** For a cast to be sent and begun. */
    static final Duration HANDOVER = Duration.ofMinutes(1);

    static final Duration SCHEDULING = Duration.ofMinutes(2);

    /** An older answer of the API confirms nothing: it may have waited out the very stall that held the request. */
    static final Duration FRESH_READING = Duration.ofSeconds(5);

    /** A source that has said nothing for so long is out of sight. */
    static final Duration FRESH_SIGHT = Duration.ofSeconds(20);

    /** How long an ended request, or a service that nothing mentions, is remembered. */
    static final Duration MEMORY = Duration.ofHours(1);

    /** Failures this close together count toward a mass failure. */
    static final Duration MASS_WINDOW = Duration.ofMinutes(10);

    /** A spy's report that took longer to come is history, and no news of the present. */
    static final Duration LIVE = Duration.ofSeconds(2);

    /** For the spies to find Kafka again after it, or Tiercel, was away. */
    static final Duration SPIES_RETURN = Duration.ofSeconds(10);

    /** How long a ping waits for its answer. */
    static final Duration PING = Duration.ofSeconds(3);

    /** From a host's kernel answering to its services listening. */
    static final Duration BOOT = Duration.ofMinutes(3);

    /** Longer than a peer's probe takes to give up. */
    static final Duration PEER_ROUND = Duration.ofMillis(1500);

    /** For the last of many silent hosts to come back after the others. */
    static final Duration STRAGGLERS = Duration.ofSeconds(15);

    private Patience() {}

    /** Events from several threads can pass each other, but not by this much. */
    static boolean isAhead(Instant time, Instant now) {
        return time.isAfter(now.plus(LIVE));
    }

    static Instant earlier(Instant one, Instant other) {
        return one.isBefore(other) ? one : other;
    }

    static boolean passed(Instant since, Duration wait, Instant now) {
        long seconds = now.getEpochSecond() - since.getEpochSecond() - wait.getSeconds();
        return seconds + Math.floorDiv(now.getNano() - since.getNano() - wait.getNano(), 1_000_000_000) >= 0;
    }

    static Instant later(Instant one, Instant other) {
        return one.isAfter(other) ? one : other;
    }
}
