package org.tiercel.ingest;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tiercel.bus.Outlet;
import org.tiercel.core.Budget;
import org.tiercel.core.Event;
import org.tiercel.core.Subject;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.Examiner;
import org.tiercel.core.cloud.CloudException;

/** Reads dossiers, one at a time. What the detectors ask for goes before what a survey suspects. */
final class Dossiers {
    static final int MOST_WAITING = 10_000;

    /** A dossier takes about five calls, so this leaves half of the budget to the reads that requests need. */
    private static final int BUDGET_PER_DOSSIER = 10;

    private static final Duration FAILURE_SHOWN = Duration.ofSeconds(30);

    private record Failure(Instant at, Subject subject, String message) {}

    private final Examiner examiner;
    private final Outlet<Event> events;
    private final Budget budget;
    private final Set<Subject> asked = new LinkedHashSet<>();
    private final Set<Subject> suspected = new LinkedHashSet<>();
    private volatile @Nullable Failure failure;

    Dossiers(Examiner examiner, Outlet<Event> events, int callsPerSecond) {
        this.examiner = examiner;
        this.events = events;
        budget = new Budget(1, Duration.ofSeconds(BUDGET_PER_DOSSIER).dividedBy(callsPerSecond));
    }

    synchronized void ask(Subject subject) {
        suspected.remove(subject);
        add(asked, subject);
    }

    synchronized void suspect(Subject subject) {
        if (!asked.contains(subject)) {
            add(suspected, subject);
        }
    }

    private static void add(Set<Subject> queue, Subject subject) {
        if (queue.size() < MOST_WAITING) {
            queue.add(subject);
        }
    }

    private synchronized Optional<Subject> next() {
        var queue = asked.isEmpty() ? suspected : asked;
        var first = queue.stream().findFirst();
        first.ifPresent(queue::remove);
        return first;
    }

    void readWaiting() throws IOException, InterruptedException {
        for (var next = next(); next.isPresent() && !Thread.currentThread().isInterrupted(); next = next()) {
            budget.take();
            read(next.get());
        }
    }

    private void read(Subject subject) throws IOException, InterruptedException {
        var earlier = failure;
        try {
            Dossier dossier = examine(subject);
            events.publish(List.of(new Event.Examined(dossier.at(), dossier)));
            if (earlier != null && earlier.subject().equals(subject)) {
                failure = null;
            }
        } catch (CloudException e) {
            if (problem() == null) {
                failure = new Failure(Instant.now(), subject, e.getMessage());
            }
        }
    }

    /** A resource that is deleted between two calls fails the read, and that is no blind spot. */
    private Dossier examine(Subject subject) throws CloudException, InterruptedException {
        try {
            return examiner.examine(subject);
        } catch (CloudException e) {
            if (problem() != null) {
                throw e;
            }
            budget.take();
            return examiner.examine(subject);
        }
    }

    /** Why a dossier could not be read just now. */
    @Nullable
    String problem() {
        var last = failure;
        return last == null || Due.after(last.at(), FAILURE_SHOWN, Instant.now()) ? null : last.message();
    }
}
