package org.tiercel.ingest;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.bus.Outlet;
import org.tiercel.core.Event;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;

/** How well one source is seen: as events for the detectors, for readiness, and in the log once for each change. */
final class Lookout {
    private static final Logger LOG = LoggerFactory.getLogger(Lookout.class);
    private static final Duration STALE = Duration.ofSeconds(20);

    private final Subject source;
    private final Outlet<Event> events;
    private volatile Event.@Nullable Sight last;

    Lookout(Subject source, Outlet<Event> events) {
        this.source = source;
        this.events = events;
    }

    String id() {
        return source.id();
    }

    void report(Instant at, Instant since, @Nullable String problem) throws IOException, InterruptedException {
        var before = last;
        String previous = before == null ? null : before.problem();
        if (problem != null && !problem.equals(previous)) {
            LOG.warn("Cannot see {}, and will keep trying: {}", source.name(), Words.printable(problem));
        } else if (problem == null && previous != null) {
            LOG.info("Sees {} again", source.name());
        }
        var sight = new Event.Sight(at, source, since, problem);
        events.publish(List.of(sight));
        last = sight;
    }

    void blind(String problem) throws IOException, InterruptedException {
        Instant now = Instant.now();
        report(now, now, problem);
    }

    /** Since when the source has been in sight without a gap. */
    Optional<Instant> clearSince() {
        return Optional.ofNullable(last)
                .filter(sight ->
                        sight.problem() == null && sight.at().plus(STALE).isAfter(Instant.now()))
                .map(Event.Sight::since);
    }

    Optional<String> obstacle() {
        var sight = last;
        String problem = sight == null ? null : sight.problem();
        return clearSince().isPresent()
                ? Optional.empty()
                : Optional.of(source.name() + ": " + requireNonNullElse(problem, "not read up to the present yet"));
    }
}
