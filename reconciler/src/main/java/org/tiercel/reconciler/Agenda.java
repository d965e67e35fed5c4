package org.tiercel.reconciler;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.tiercel.core.Finding;
import org.tiercel.core.audit.Seen;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairRecord.State;

/**
 * Which finding is looked at next. A cloud may have thousands of leaks, and each proposal costs reads of the APIs and a
 * place in the journal, so the rest wait until there is room.
 */
final class Agenda {
    /** Begins the note of a repair that was overtaken, and whose finding may get another. */
    static final String OVERTAKEN = "things have changed since it was proposed: ";

    /** For each reason. What may be reaped unasked is counted apart, so that unanswered proposals do not hold it up. */
    static final int MOST_WAITING = 50;

    private static final int MOST_ATTEMPTS = 5;
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(2);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

    /** @param attempt how many repairs the finding has had */
    record Item(Finding finding, int attempt) {}

    private record Looked(Instant at, Duration pause, Finding.Reason reason) {}

    private record Queue(Finding.Reason reason, boolean forgotten) {
        static Queue of(Finding finding) {
            return new Queue(finding.reason(), finding.details().containsKey(Seen.FORGOTTEN_BY));
        }
    }

    private final Map<String, Looked> looked = new ConcurrentHashMap<>();

    /** What has never been looked at comes first, and of that the newest. */
    Optional<Item> next(List<Finding> findings, List<Entry> entries, Instant now) {
        looked.keySet().retainAll(findings.stream().map(Finding::id).collect(Collectors.toSet()));
        var earlier = entries.stream()
                .collect(Collectors.groupingBy(entry -> entry.repair().findingId()));
        var waiting = entries.stream()
                .filter(entry -> !entry.isOver())
                .collect(Collectors.groupingBy(entry -> Queue.of(entry.finding()), Collectors.counting()));
        return findings.stream()
                .filter(finding -> waiting.getOrDefault(Queue.of(finding), 0L) < MOST_WAITING)
                .filter(finding -> mayHaveAnother(earlier.getOrDefault(finding.id(), List.of())))
                .filter(finding -> !due(finding).isAfter(now))
                .min(Comparator.comparing(this::due).thenComparing(Finding::openedAt, Comparator.reverseOrder()))
                .map(finding -> new Item(
                        finding, earlier.getOrDefault(finding.id(), List.of()).size()));
    }

    private static boolean mayHaveAnother(List<Entry> earlier) {
        return earlier.size() < MOST_ATTEMPTS
                && earlier.stream()
                        .allMatch(entry -> entry.is(RepairKind.REDELIVER)
                                ? entry.isOver() && !entry.hasActed()
                                : entry.is(State.SKIPPED)
                                        && entry.repair().note().startsWith(OVERTAKEN));
    }

    private Instant due(Finding finding) {
        Looked last = looked.get(finding.id());
        return last == null || last.reason() != finding.reason()
                ? Instant.MIN
                : last.at().plus(last.pause());
    }

    /** Each look doubles the pause before the next. */
    void note(Finding finding, Instant now) {
        Looked last = looked.get(finding.id());
        Duration pause = last == null || last.reason() != finding.reason()
                ? FIRST_PAUSE
                : last.pause().multipliedBy(2);
        looked.put(finding.id(), new Looked(now, Collections.min(List.of(pause, LONGEST_PAUSE)), finding.reason()));
    }
}
