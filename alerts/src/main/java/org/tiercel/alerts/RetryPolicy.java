package org.tiercel.alerts;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * How long a message is tried.
 *
 * @param exchange the deadline of one attempt, from connecting to the last byte
 * @param rejections how often a receiver may reject a message before it is dropped
 * @param remindEvery how often a receiver that forgets is told again what is open
 */
record RetryPolicy(
        Duration exchange,
        Duration firstPause,
        Duration longestPause,
        int rejections,
        Duration giveUpAfter,
        Duration remindEvery) {
    static final RetryPolicy STANDARD = new RetryPolicy(
            Duration.ofSeconds(15),
            Duration.ofSeconds(1),
            Duration.ofMinutes(1),
            4,
            Duration.ofDays(1),
            Duration.ofMinutes(1));

    private static final Duration LONGEST_RETRY_AFTER = Duration.ofHours(1);

    /** Doubles with each failure, up to a cap. A receiver can lengthen it, and cannot shorten it. */
    Duration pause(int failures, Duration retryAfter) {
        Duration backOff = least(firstPause.multipliedBy(1L << Math.min(failures - 1, 30)), longestPause);
        return Collections.max(List.of(backOff, least(retryAfter, LONGEST_RETRY_AFTER)));
    }

    private static Duration least(Duration one, Duration other) {
        return one.compareTo(other) <= 0 ? one : other;
    }
}
