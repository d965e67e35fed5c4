package org.tiercel.openstack;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.Optional;

/** How far a service's clock is from ours, judged by the {@code Date} of its answers. */
final class Skew {
    /** {@code Date} has whole seconds. Smaller changes are noise, and would make one time read differently each time. */
    private static final Duration NOISE = Duration.ofSeconds(2);

    private Duration behind = Duration.ZERO;

    /** What to add to the times in this answer. */
    synchronized Duration of(Reply reply) {
        Optional<Instant> date = reply.date();
        if (date.isPresent()) {
            Duration measured = Duration.between(date.get(), reply.arrivedAt().truncatedTo(ChronoUnit.SECONDS));
            if (measured.minus(behind).abs().compareTo(NOISE) > 0) {
                behind = measured;
            }
        }
        return behind;
    }

    /** What the service's clock showed at that time of ours. */
    synchronized Instant theirs(Instant ours) {
        return ours.minus(behind);
    }

    /** OpenStack writes UTC, with or without saying so. */
    static Optional<Instant> parse(String text) {
        try {
            TemporalAccessor time =
                    DateTimeFormatter.ISO_DATE_TIME.parseBest(text, OffsetDateTime::from, LocalDateTime::from);
            return Optional.of(
                    time instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : Instant.from(time));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
