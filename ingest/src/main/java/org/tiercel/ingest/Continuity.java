package org.tiercel.ingest;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The present unbroken run of the relay: the time in which it has read each report within moments of its arrival.
 * Only there does a host's silence mean anything. Safe for many threads.
 */
final class Continuity {
    static final Duration LONGEST_GAP = Duration.ofSeconds(2);
    private static final Duration LONGEST_START = Duration.ofSeconds(1);
    private static final Duration CLOCK_JUMP = Duration.ofMillis(250);

    /** One moment, by the wall clock and by the one that never jumps. */
    record Moment(Instant wall, long nanos) {
        static Moment now() {
            return new Moment(Instant.now(), System.nanoTime());
        }

        Duration after(Moment earlier) {
            return Duration.ofNanos(nanos - earlier.nanos);
        }

        private boolean follows(Moment earlier, Duration within) {
            Duration passed = after(earlier);
            Duration jump = Duration.between(earlier.wall, wall).minus(passed).abs();
            return passed.compareTo(within) <= 0 && jump.compareTo(CLOCK_JUMP) <= 0;
        }
    }

    /** @param vouched whatever is still unread reached the broker after this */
    private record Run(Instant since, Moment vouched) {}

    private @Nullable Run run;

    /** Whether a report that is read now is live. A "no" ends the run, since a heartbeat is then dropped. */
    synchronized boolean holds(Moment now) {
        if (run != null && !now.follows(run.vouched(), LONGEST_GAP)) {
            run = null;
        }
        return run != null;
    }

    /**
     * Notes that all that the broker had at {@code asked} has been passed on.
     *
     * @param clock is read here, so that no report is judged late after the moment at which a run begins
     * @return the start of the run, if that covers {@code asked}
     */
    synchronized Optional<Instant> caughtUp(Moment asked, Supplier<Moment> clock) {
        Moment now = clock.get();
        if (holds(now) && run != null) {
            run = new Run(run.since(), asked);
            return Optional.of(run.since());
        }
        if (now.follows(asked, LONGEST_START)) {
            run = new Run(now.wall(), asked);
        }
        return Optional.empty();
    }

    /** Zero where there is no run. */
    synchronized Duration length(Moment now) {
        return holds(now) && run != null ? Duration.between(run.since(), now.wall()) : Duration.ZERO;
    }

    synchronized void end() {
        run = null;
    }
}
