package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The processes of one service that have been heard on the bus, oldest first.
 *
 * @param reportedAt when it last asked the conductor to write that it lives
 * @param servedAt when it last did so and had no long wait, which shows in the next report coming on time
 * @param timeoutMillis how long it waited for the conductor then, if that is known
 */
record Lives(
        List<Life> all,
        @Nullable Instant reportedAt,
        @Nullable Instant servedAt,
        @Nullable Long timeoutMillis) {
    static final Lives NONE = new Lives(List.of(), null, null, null);
    private static final int KEPT = 64;

    record Life(String worker, Instant first, Instant last) {}

    Lives heard(String worker, Instant at) {
        if (all.size() == 1
                && all.get(0).worker().equals(worker)
                && at.isAfter(all.get(0).last())) {
            return new Lives(List.of(new Life(worker, all.get(0).first(), at)), reportedAt, servedAt, timeoutMillis);
        }
        var known = find(worker).orElse(new Life(worker, at, at));
        var life = new Life(worker, at.isBefore(known.first()) ? at : known.first(), Patience.later(at, known.last()));
        var lives = Stream.concat(all.stream().filter(other -> !other.worker().equals(worker)), Stream.of(life))
                .sorted(Comparator.comparing(Life::first))
                .toList();
        return new Lives(
                lives.subList(Math.max(0, lives.size() - KEPT), lives.size()), reportedAt, servedAt, timeoutMillis);
    }

    /** Reports that were read from a backlog come too close together to tell. */
    Lives reported(Instant at, @Nullable Long timeout) {
        boolean onTime = reportedAt != null
                && Patience.passed(reportedAt, Patience.LIVE, at)
                && !Patience.passed(reportedAt, Patience.SILENCE, at);
        return new Lives(all, at, onTime ? reportedAt : servedAt, timeout);
    }

    /** Whether a call of its own to the conductor is known to fail if it has no answer within that time. */
    boolean givesUpWithin(Duration time) {
        return timeoutMillis != null && timeoutMillis <= time.toMillis();
    }

    /** Whether the database has dealt with a write of its own that was sent after then. A ping touches none. */
    boolean wasServedAfter(Instant when) {
        return servedAt != null && servedAt.isAfter(when);
    }

    /** Keeps their order, after Tiercel's clock has gone back. */
    Lives rewound(Instant now) {
        if (!wasHeardAfter(now)) {
            return this;
        }
        Duration ahead = Duration.between(now, lastHeard());
        return new Lives(
                all.stream()
                        .map(life -> new Life(
                                life.worker(),
                                life.first().minus(ahead),
                                life.last().minus(ahead)))
                        .toList(),
                null,
                null,
                null);
    }

    private Optional<Life> find(String worker) {
        return all.stream().filter(life -> life.worker().equals(worker)).findFirst();
    }

    /** When another process took this one's place, if this one has not been heard since. Only for a compute. */
    Optional<Instant> replacedAt(@Nullable String worker) {
        return Optional.ofNullable(worker)
                .flatMap(this::find)
                .flatMap(old -> all.stream()
                        .map(Life::first)
                        .filter(old.last()::isBefore)
                        .findFirst());
    }

    boolean wasHeardAfter(Instant when) {
        return all.stream().anyMatch(life -> life.last().isAfter(when));
    }

    boolean wasHeardAfter(@Nullable String worker, Instant when) {
        return worker != null
                && find(worker).filter(life -> life.last().isAfter(when)).isPresent();
    }

    Instant lastHeard() {
        return all.stream().map(Life::last).max(Comparator.naturalOrder()).orElse(Instant.MIN);
    }
}
