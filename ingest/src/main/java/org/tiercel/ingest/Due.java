package org.tiercel.ingest;

import java.time.Duration;
import java.time.Instant;

/** Waits by the time of day, which can be set back. */
final class Due {
    /** Another thread may have read the clock a moment later. */
    private static final Duration SLACK = Duration.ofSeconds(1);

    private Due() {}

    /** True also where {@code last} lies ahead: otherwise the wait would last until the clock had caught up. */
    static boolean after(Instant last, Duration wait, Instant now) {
        return now.isAfter(last.plus(wait)) || last.isAfter(now.plus(SLACK));
    }
}
