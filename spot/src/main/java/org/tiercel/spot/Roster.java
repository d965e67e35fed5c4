package org.tiercel.spot;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.cloud.CloudException;

/**
 * The servers that have a bid. Listings and notifications only say which to read: all that it holds comes from reads
 * by id, one at a time for each server, so an old answer never replaces a later one. Safe for many threads.
 */
final class Roster {
    /** Nova's time of change moves neither when a key is taken out of the metadata, nor when the host dies. */
    private static final Duration READ_AGAIN = Duration.ofSeconds(30);

    private static final Duration BETWEEN_REREADS = Duration.ofMillis(500);
    private static final Duration RETRY = Duration.ofSeconds(5);

    private record Entry(Sighting sighting, Instant readAt) {}

    private final Nova nova;
    private final SpotOptions options;
    private final InstantSource clock;
    private final Instant began;

    /** The one that was read longest ago comes first. */
    private final Map<String, Entry> entries = new LinkedHashMap<>();

    private final Map<String, Instant> due = new LinkedHashMap<>();
    private final Set<String> reading = new HashSet<>();
    private final Set<String> unread;
    private @Nullable Instant lookedAt;
    private Instant nextReread = Instant.MIN;

    /** @param stored the ids of those that the last leader knew, the most urgent first */
    Roster(Nova nova, SpotOptions options, InstantSource clock, Collection<String> stored) {
        this.nova = nova;
        this.options = options;
        this.clock = clock;
        began = clock.instant();
        unread = new HashSet<>(stored);
        stored.forEach(id -> due.put(id, Instant.MIN));
    }

    /** Lists every server, which takes long in a large cloud. */
    void survey() throws CloudException {
        nova.list(null, this::compare);
    }

    /** Lists those that have changed. */
    void look() throws CloudException {
        Instant now = clock.instant();
        Instant since;
        synchronized (this) {
            since = lookedAt == null ? began : lookedAt;
        }
        nova.list(since, this::compare);
        synchronized (this) {
            lookedAt = now;
            // One that is due has changed, or could not be read.
            entries.replaceAll((id, entry) -> due.containsKey(id)
                            || reading.contains(id)
                            || entry.readAt().isAfter(now)
                    ? entry
                    : new Entry(entry.sighting().vouched(now), entry.readAt()));
        }
    }

    private synchronized void compare(Listed listed) {
        Entry known = entries.get(listed.id());
        if (known == null ? listed.hasBid() : !listed.equals(known.sighting().server())) {
            due.put(listed.id(), Instant.MIN);
        }
    }

    /** Something has happened to a server, which may be any. Does not block. */
    synchronized void stir(String serverId) {
        if (entries.containsKey(serverId) || reading.contains(serverId)) {
            due.put(serverId, Instant.MIN);
        }
    }

    /** @return whether one was due */
    boolean readOne() throws CloudException {
        Instant now = clock.instant();
        Optional<String> next = take(now);
        if (next.isEmpty()) {
            return false;
        }
        Listed server = null;
        try {
            server = nova.read(next.get());
        } finally {
            note(next.get(), server, now);
        }
        return true;
    }

    private synchronized Optional<String> take(Instant now) {
        Optional<String> next = due.entrySet().stream()
                .filter(item -> !item.getValue().isAfter(now) && !reading.contains(item.getKey()))
                .map(Map.Entry::getKey)
                .findFirst()
                .or(() -> oldest(now));
        next.ifPresent(id -> {
            due.remove(id);
            reading.add(id);
        });
        return next;
    }

    private Optional<String> oldest(Instant now) {
        if (now.isBefore(nextReread)) {
            return Optional.empty();
        }
        nextReread = now.plus(BETWEEN_REREADS);
        return entries.values().stream()
                .takeWhile(entry -> !entry.readAt().plus(READ_AGAIN).isAfter(now))
                .map(entry -> entry.sighting().server().id())
                .filter(id -> !reading.contains(id) && !due.containsKey(id))
                .findFirst();
    }

    /** @param server null where the read failed */
    private synchronized void note(String id, @Nullable Listed server, Instant readAt) {
        reading.remove(id);
        Entry last = entries.get(id);
        if (server == null) {
            // A later listing names any other again.
            if (last != null || unread.contains(id)) {
                due.put(id, clock.instant().plus(RETRY));
            }
        } else if (unread.remove(id) || last != null || server.hasBid()) {
            Bid bid = Bid.of(server, options.flavors().keySet());
            var seen = new Sighting(server, bid, readAt, readAt);
            if (last != null && seen.owesAsMuchAs(last.sighting())) {
                seen = new Sighting(server, bid, last.sighting().since(), readAt);
            }
            entries.remove(id);
            entries.put(id, new Entry(seen, readAt));
        }
    }

    synchronized List<Sighting> all() {
        Instant tooOld = clock.instant().minus(patience());
        return entries.values().stream()
                .map(Entry::sighting)
                .map(seen -> requireNonNull(seen.sureUpTo()).isBefore(tooOld) ? seen.vouched(null) : seen)
                .toList();
    }

    /** Those of the last leader's that are still worth waiting for. */
    synchronized Set<String> awaited() {
        return began.plus(patience()).isBefore(clock.instant()) ? Set.of() : Set.copyOf(unread);
    }

    /** Unless it has been read again since. */
    synchronized void forget(Listed server) {
        entries.computeIfPresent(
                server.id(), (id, entry) -> entry.sighting().server().equals(server) ? null : entry);
    }

    private Duration patience() {
        return options.lookEvery().multipliedBy(3).plusMinutes(1);
    }
}
