package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How long one step of one operation takes in this cloud, and the deadline that follows from it. The caller offers
 * only steps of requests that ended well, in full sight and in a healthy cloud.
 *
 * @param samples oldest first
 * @param learnedMillis null until the samples are enough
 */
record UsualTime(List<Sample> samples, @Nullable Long learnedMillis) {
    static final UsualTime UNKNOWN = new UsualTime(List.of(), null);
    static final int MOST_SAMPLES = 100;

    private static final int ENOUGH_SAMPLES = 30;
    /** The fewest whose median one slow owner cannot set. */
    private static final int ENOUGH_OWNERS = 3;

    private static final int MOST_PER_OWNER = 20;
    private static final int MULTIPLE = 5;
    /** So that a burst counts once. */
    private static final Duration SPACING = Duration.ofMinutes(2);
    /** Growth is by the sample, so a quiet month saves up none. With the spacing, it is at most 1.5% an hour. */
    private static final int GROWTH_DIVISOR = 2000;

    record Sample(String owner, Instant at, long millis) {
        Duration took() {
            return Duration.ofMillis(millis);
        }
    }

    /** @param configured the deadline until one is learned */
    record Bounds(Duration least, Duration configured, Duration most) {
        Duration clamp(Duration time) {
            return Collections.min(List.of(most, Collections.max(List.of(least, time))));
        }
    }

    UsualTime {
        samples = List.copyOf(samples);
    }

    Duration deadline(Bounds bounds) {
        return learnedMillis == null ? bounds.configured() : bounds.clamp(Duration.ofMillis(learnedMillis));
    }

    UsualTime with(Sample sample, Bounds bounds) {
        Duration deadline = deadline(bounds);
        if (sample.took().isNegative() || sample.took().compareTo(deadline) >= 0 || isInBurst(sample)) {
            return this;
        }
        var next = new UsualTime(makeRoomFor(sample), learnedMillis);
        Duration ceiling = deadline.plus(deadline.dividedBy(GROWTH_DIVISOR));
        return next.usual()
                .map(usual -> Collections.min(List.of(bounds.clamp(usual.multipliedBy(MULTIPLE)), ceiling)))
                .map(time -> new UsualTime(next.samples(), time.toMillis()))
                .orElse(next);
    }

    /** The median of the owners' 95th percentiles; empty while the samples are too few. */
    Optional<Duration> usual() {
        var byOwner = samples.stream()
                .collect(Collectors.groupingBy(Sample::owner, Collectors.mapping(Sample::took, Collectors.toList())));
        if (samples.size() < ENOUGH_SAMPLES || byOwner.size() < ENOUGH_OWNERS) {
            return Optional.empty();
        }
        var highs =
                byOwner.values().stream().map(times -> percentile(times, 95)).toList();
        return Optional.of(percentile(highs, 50));
    }

    /** By distance either way, so that a clock that steps back does not stop the learning. */
    private boolean isInBurst(Sample sample) {
        return samples.stream()
                .anyMatch(kept -> Duration.between(kept.at(), sample.at()).abs().compareTo(SPACING) < 0);
    }

    private List<Sample> makeRoomFor(Sample sample) {
        var kept = new ArrayList<>(samples);
        var own = samples.stream()
                .filter(old -> old.owner().equals(sample.owner()))
                .toList();
        if (own.size() >= MOST_PER_OWNER) {
            kept.remove(own.get(0));
        } else if (kept.size() >= MOST_SAMPLES) {
            kept.remove(0);
        }
        kept.add(sample);
        return kept;
    }

    private static Duration percentile(List<Duration> times, int percent) {
        return times.stream().sorted().toList().get((times.size() * percent + 99) / 100 - 1);
    }
}
