package org.tiercel.ingest;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.bus.Outlet;
import org.tiercel.core.Budget;
import org.tiercel.core.Event;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;

/** How well one source is seen: as events for the detectors, for readiness, and in the log once for each change. */
final class Lookout {
    private static final Logger LOG = LoggerFactory.getLogger(Lookout.class);
    private static final Duration STALE = Duration.ofSeconds(20);

    private final Subject source;
    private final Outlet<Event> events;
    /** For a source that flaps, or words its failure anew each time. */
    private final Budget logLines = new Budget(6, Duration.ofMinutes(3));

    private volatile Event.@Nullable Sight last;
    private @Nullable String logged;

    Lookout(Subject source, Outlet<Event> events) {
        this.source = source;
        this.events = events;
    }

    String id() {
        return source.id();
    }

    void report(Instant at, Instant since, @Nullable String problem) throws IOException, InterruptedException {
        if (Thread.interrupted()) {
            // A call that was cut short by shutting down says nothing of the source.
            throw new InterruptedException();
        }
        var sight = new Event.Sight(at, source, since, problem);
        if (problem != null) {
            // Bad news holds even if Kafka does not take it; good news only once it has.
            remember(sight);
        }
        events.publish(List.of(sight));
        remember(sight);
    }

    private void remember(Event.Sight sight) {
        last = sight;
        String problem = sight.problem();
        if (Objects.equals(problem, logged) || !logLines.tryTake()) {
            return;
        }
        logged = problem;
        if (problem == null) {
            LOG.info("Sees {} again", source.name());
        } else {
            LOG.warn("Cannot see {}, and will keep trying: {}", source.name(), Words.printable(problem));
        }
    }

    void blind(String problem) throws IOException, InterruptedException {
        Instant now = Instant.now();
        report(now, now, problem);
    }

    /** For a source that vouches for nothing: reports a change, and otherwise only often enough not to go stale. */
    void update(@Nullable String problem) throws IOException, InterruptedException {
        var sight = last;
        Instant now = Instant.now();
        if (sight == null
                || !Objects.equals(sight.problem(), problem)
                || Due.after(sight.at(), STALE.dividedBy(4), now)) {
            report(now, now, problem);
        }
    }

    /** Since when the source has been in sight without a gap. */
    Optional<Instant> clearSince() {
        return Optional.ofNullable(last)
                .filter(sight -> sight.problem() == null && !Due.after(sight.at(), STALE, Instant.now()))
                .map(Event.Sight::since);
    }

    /** Whether all that the source had by then has been passed on. */
    boolean hasSeenUpTo(Instant time) {
        var sight = last;
        return sight != null && sight.problem() == null && !sight.at().isBefore(time);
    }

    Optional<String> obstacle() {
        var sight = last;
        String problem = sight == null ? null : sight.problem();
        return clearSince().isPresent()
                ? Optional.empty()
                : Optional.of(source.name() + ": " + requireNonNullElse(problem, "not read up to the present yet"));
    }
}
