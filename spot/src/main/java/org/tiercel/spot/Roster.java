package org.tiercel.spot;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.tiercel.core.cloud.CloudException;

/**
 * The servers that have a bid. A listing or a notification only says which to read by id, since either may be older
 * than what is known. Safe for many threads.
 */
final class Roster {
    /** Nova's time of change does not move when a key is taken out of the metadata. */
    private static final Duration READ_AGAIN = Duration.ofSeconds(30);

    private static final Duration FOR_A_LOOK = Duration.ofSeconds(15);

    /**
     * All of it at one moment.
     *
     * @param awaited the ids of the last leader's servers that have not been seen yet, and soon may be
     * @param abandoned those of them that cannot be read
     */
    record View(List<Sighting> sightings, Set<String> awaited, Set<String> abandoned) {}

    private record Entry(Sighting sighting, Instant readAt) {}

    private final Nova nova;
    private final SpotOptions options;
    private final InstantSource clock;
    private final Instant began;
    private final ReadQueue queue = new ReadQueue();
    private final Computes computes;

    /** The one that was read longest ago comes first. */
    private final Map<String, Entry> entries = new LinkedHashMap<>();

    /** Those of the last leader's that have not been seen yet. */
    private final Set<String> unread;

    /** Those of them for which a listing will do: nothing has been heard of them that could be later. */
    private final Set<String> unstirred;

    private Instant lookedAt;

    /** @param stored the ids of those that the last leader knew, the most urgent first */
    Roster(Nova nova, SpotOptions options, InstantSource clock, Collection<String> stored) {
        this.nova = nova;
        this.options = options;
        this.clock = clock;
        computes = new Computes(nova, clock);
        began = clock.instant();
        lookedAt = began;
        unread = new HashSet<>(stored);
        unstirred = new HashSet<>(stored);
        stored.forEach(queue::add);
    }

    /** Lists every server, which takes long in a large cloud. */
    void survey() throws CloudException {
        Instant now = clock.instant();
        nova.list(null, listed -> compare(listed, now));
    }

    /** Lists the computes, and the servers that have changed. */
    void look() throws CloudException {
        Instant now = clock.instant();
        computes.list();
        Instant since;
        synchronized (this) {
            since = lookedAt;
        }
        nova.list(since, listed -> compare(listed, now));
        synchronized (this) {
            lookedAt = now;
            entries.replaceAll((id, entry) -> {
                Sighting seen = entry.sighting();
                return queue.holds(id) || entry.readAt().isAfter(now)
                        ? entry
                        : new Entry(next(seen, seen.server(), seen.bid(), now), entry.readAt());
            });
        }
    }

    private synchronized void compare(Listed listed, Instant listedAt) {
        Entry known = entries.get(listed.id());
        if (computes.areKnown() && unstirred.remove(listed.id())) {
            queue.remove(listed.id());
            // A survey may have begun long ago, but each look since would have named a server that changed.
            note(listed, Collections.max(List.of(listedAt, lookedAt)));
        } else if (known == null
                ? listed.hasBid()
                : !listed.equals(known.sighting().server())) {
            queue.add(listed.id());
        }
    }

    /** Something has happened to a server, which may be any. Does not block. */
    synchronized void stir(String serverId) {
        unstirred.remove(serverId);
        if (entries.containsKey(serverId) || queue.holds(serverId)) {
            queue.add(serverId);
        }
    }

    /** @return whether one was due */
    boolean readOne() throws CloudException {
        computes.renew(betweenLooks());
        Instant now = clock.instant();
        Optional<String> next = take(now);
        if (next.isEmpty()) {
            return false;
        }
        String id = next.get();
        Listed server = null;
        try {
            server = nova.read(id);
        } finally {
            synchronized (this) {
                if (server != null && queue.hasFailed(id)) {
                    entries.computeIfPresent(
                            id, (key, last) -> new Entry(last.sighting().afterABlank(now), now));
                }
                // A later listing names any other again.
                queue.done(id, server == null && (entries.containsKey(id) || unread.contains(id)), clock.instant());
                if (server != null) {
                    note(server, now);
                }
            }
        }
        return true;
    }

    private synchronized Optional<String> take(Instant now) {
        if (!computes.areKnown()) {
            return Optional.empty();
        }
        var stale = entries.values().stream()
                .takeWhile(entry -> !entry.readAt().plus(READ_AGAIN).isAfter(now))
                .map(entry -> entry.sighting().server().id());
        Optional<String> next = queue.take(stale, now);
        next.ifPresent(unstirred::remove);
        return next;
    }

    private void note(Listed server, Instant readAt) {
        Entry last = entries.remove(server.id());
        if (unread.remove(server.id()) || last != null || server.hasBid()) {
            Bid bid = Bid.of(server, options.flavors().keySet());
            Sighting seen = last == null
                    ? new Sighting(server, bid, computes.isLost(server), readAt, 0, readAt)
                    : next(last.sighting(), server, bid, readAt);
            entries.put(server.id(), new Entry(seen, readAt));
        }
    }

    /** A change that is seen after a silence may have been made at any time in it. */
    private Sighting next(Sighting last, Listed server, Bid bid, Instant at) {
        Sighting seen = last.then(server, bid, computes.isLost(server), at);
        Instant sure = requireNonNull(last.sureUpTo());
        boolean silence = sure.plus(betweenLooks()).isBefore(at) || computes.wereMissedSince(sure);
        return silence && seen.turn() != last.turn() ? seen.afterABlank(at) : seen;
    }

    synchronized List<Sighting> all() {
        Instant tooOld = clock.instant().minus(patience());
        return entries.values().stream()
                .map(Entry::sighting)
                .map(seen -> requireNonNull(seen.sureUpTo()).isBefore(tooOld) ? seen.doubted() : seen)
                .toList();
    }

    synchronized View view() {
        var byWorth = unread.stream().collect(Collectors.partitioningBy(worthWaitingFor(), Collectors.toSet()));
        return new View(all(), requireNonNull(byWorth.get(true)), requireNonNull(byWorth.get(false)));
    }

    synchronized boolean awaitsAny() {
        return unread.stream().anyMatch(worthWaitingFor());
    }

    private Predicate<String> worthWaitingFor() {
        boolean patient = began.plus(patience()).isAfter(clock.instant());
        boolean reading = computes.wereListedWithin(patience());
        return id -> patient || (reading && !queue.hasFailed(id));
    }

    /** Unless it has been read again since. */
    synchronized void forget(Listed server) {
        entries.computeIfPresent(
                server.id(), (id, entry) -> entry.sighting().server().equals(server) ? null : entry);
    }

    private Duration betweenLooks() {
        return options.lookEvery().plus(FOR_A_LOOK);
    }

    private Duration patience() {
        return options.lookEvery().multipliedBy(3).plusMinutes(1);
    }
}
