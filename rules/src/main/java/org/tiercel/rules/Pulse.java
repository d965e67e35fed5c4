package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.spy.Report;

/**
 * One spy's heartbeats: when it was last alive, and how long a silence must be to mean something.
 *
 * <p>A beat counts for the time when it was sent, not when it came. That time follows from the spy's uptime and from
 * the quickest of its recent beats, so one that was held up on the way proves nothing about the present.
 *
 * @param former earlier runs, whose beats may still be on their way
 * @param sightSince the unbroken sight of the reports that {@code origin} belongs to
 * @param origin when the run began, by Tiercel's clock
 * @param mean of the milliseconds between arrivals, weighted toward recent ones
 */
record Pulse(
        String host,
        String run,
        List<String> former,
        long uptime,
        int every,
        List<String> addresses,
        Instant sightSince,
        Instant origin,
        Window window,
        Instant arrivedAt,
        Instant heardAt,
        double mean,
        double variance) {
    /** Beyond so many deviations, a normal distribution leaves one chance in 10^8: an accrual level of 8. */
    private static final double DEVIATIONS = 5.6;

    private static final double WEIGHT = 0.05;
    private static final int FORMER_KEPT = 8;
    private static final int WINDOW_BEATS = 5;

    /** A longer gap is an outage, which must not teach that silence is normal. */
    private static final int LONGEST_TAUGHT = 5;

    /** The earliest origin that recent beats suggest. It takes over when the window is full, since clocks drift. */
    record Window(Instant openedAt, Instant origin, int beats) {}

    static Pulse after(@Nullable Pulse before, Report.Beat beat, Instant at, Instant sightSince) {
        if (before == null) {
            return first(beat, List.of(), at, sightSince);
        }
        if (!before.run.equals(beat.run())) {
            // Two spies may claim one host. The older is heard again only once the newer has gone.
            if (before.former.contains(beat.run()) && !Patience.passed(before.heardAt, Patience.SILENCE, at)) {
                return before;
            }
            var former = Stream.concat(Stream.of(before.run), before.former.stream())
                    .distinct()
                    .limit(FORMER_KEPT);
            return first(beat, former.toList(), at, sightSince);
        }
        if (beat.uptime() <= before.uptime) {
            return before;
        }
        // Tiercel's clock may have jumped meanwhile.
        return sightSince.equals(before.sightSince)
                ? before.next(beat, at)
                : first(beat, before.former, at, sightSince);
    }

    private static Pulse first(Report.Beat beat, List<String> former, Instant at, Instant sightSince) {
        Instant origin = at.minusMillis(beat.uptime());
        return new Pulse(
                beat.host(),
                beat.run(),
                former,
                beat.uptime(),
                beat.every(),
                beat.addresses(),
                sightSince,
                origin,
                new Window(at, origin, 1),
                at,
                at,
                beat.every(),
                0);
    }

    private Pulse next(Report.Beat beat, Instant at) {
        Instant suggested = at.minusMillis(beat.uptime());
        var filled = new Window(window.openedAt(), Patience.earlier(window.origin(), suggested), window.beats() + 1);
        boolean full =
                filled.beats() >= WINDOW_BEATS && Patience.passed(filled.openedAt(), beats(WINDOW_BEATS - 1), at);
        Instant newOrigin = full ? filled.origin() : Patience.earlier(origin, suggested);
        long gap = Duration.between(arrivedAt, at).toMillis();
        double error = gap < 0 || gap > (long) LONGEST_TAUGHT * every ? 0 : gap - mean;
        return new Pulse(
                host,
                run,
                former,
                beat.uptime(),
                beat.every(),
                beat.addresses(),
                sightSince,
                newOrigin,
                full ? new Window(at, suggested, 1) : filled,
                at,
                Patience.later(heardAt, newOrigin.plusMillis(beat.uptime())),
                mean + WEIGHT * error,
                (1 - WEIGHT) * (variance + WEIGHT * error * error));
    }

    /** Whether only the times of its beats set it apart from the earlier one. */
    boolean continues(Pulse earlier) {
        return run.equals(earlier.run)
                && every == earlier.every
                && sightSince.equals(earlier.sightSince)
                && addresses.equals(earlier.addresses);
    }

    /** Whether it has missed a beat by then. */
    boolean wavers(Instant when) {
        return when.toEpochMilli() - heardAt.toEpochMilli() >= 2L * every;
    }

    /** For one whose latest beats were not stored. */
    Pulse heardBy(Instant when) {
        return new Pulse(
                host,
                run,
                former,
                uptime,
                every,
                addresses,
                sightSince,
                origin,
                window,
                Patience.later(arrivedAt, when),
                Patience.later(heardAt, when),
                mean,
                variance);
    }

    Duration beats(int count) {
        return Duration.ofMillis((long) count * every);
    }

    /** The silence that makes the host suspect: one lost beat is forgiven, and more where arrivals have been uneven. */
    Duration patience() {
        double deviation = Math.max(Math.sqrt(variance), every / 5.0);
        return Duration.ofMillis((long) (Math.max(mean, every) + every + DEVIATIONS * deviation));
    }

    /** When a report was sent. Of another run's, only the latest possible time is known. */
    Instant sentAt(Report report, Instant arrival) {
        return report.run().equals(run) ? Patience.earlier(origin.plusMillis(report.uptime()), arrival) : arrival;
    }

    /** After Tiercel's clock has gone back, no beat may lie in the future. */
    Pulse rewound(Instant now) {
        return new Pulse(
                host,
                run,
                former,
                uptime,
                every,
                addresses,
                Instant.EPOCH,
                origin,
                window,
                now,
                Patience.earlier(heardAt, now.minus(patience())),
                mean,
                variance);
    }
}
