package org.tiercel.spot;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which server to read next: those that have changed, then those that were read longest ago, then those that failed.
 * No server is read twice at once, so an old answer never replaces a later one. Callers hold the roster's monitor.
 */
final class ReadQueue {
    private static final Duration BETWEEN_REREADS = Duration.ofMillis(500);
    private static final Duration RETRY = Duration.ofSeconds(5);

    private final Set<String> due = new LinkedHashSet<>();
    private final Map<String, Instant> retryAt = new LinkedHashMap<>();
    private final Set<String> reading = new HashSet<>();

    /** One at a time, since each read in a cell that is down may last until its deadline. */
    private @Nullable String retrying;

    private Instant nextReread = Instant.MIN;

    void add(String id) {
        due.add(id);
    }

    /** For one that has been learnt another way. */
    void remove(String id) {
        due.remove(id);
    }

    /** Whether what was last read of it may be out of date. */
    boolean holds(String id) {
        return due.contains(id) || reading.contains(id) || hasFailed(id);
    }

    boolean hasFailed(String id) {
        return retryAt.containsKey(id);
    }

    /** @param stale those that are to be read again, the oldest first */
    Optional<String> take(Stream<String> stale, Instant now) {
        Optional<String> next = due.stream().filter(id -> !reading.contains(id)).findFirst();
        if (next.isEmpty() && !now.isBefore(nextReread)) {
            nextReread = now.plus(BETWEEN_REREADS);
            next = stale.filter(id -> !holds(id)).findFirst();
        }
        if (next.isEmpty() && retrying == null) {
            next = retryAt.entrySet().stream()
                    .takeWhile(failure -> !failure.getValue().isAfter(now))
                    .map(Map.Entry::getKey)
                    .filter(id -> !reading.contains(id))
                    .findFirst();
            retrying = next.orElse(null);
        }
        next.ifPresent(id -> {
            due.remove(id);
            reading.add(id);
        });
        return next;
    }

    void done(String id, boolean retry, Instant now) {
        reading.remove(id);
        retrying = id.equals(retrying) ? null : retrying;
        retryAt.remove(id);
        if (retry) {
            retryAt.put(id, now.plus(RETRY));
        }
    }
}
