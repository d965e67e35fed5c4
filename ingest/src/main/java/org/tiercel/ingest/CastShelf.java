package org.tiercel.ingest;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.tiercel.core.ServiceId;
import org.tiercel.core.repair.Casts;

/** Casts whose receipt has not been seen, in memory alone. The oldest give way to the bounds. Safe for many threads. */
final class CastShelf {
    /** What a cast costs beside its body, for each of its servers. */
    static final int OVERHEAD = 512;

    /** No record, since that would print the body. */
    static final class Item {
        final Casts.Kept cast;
        final String bus;
        final Instant at;
        final byte[] body;

        Item(Casts.Kept cast, String bus, Instant at, byte[] body) {
            this.cast = cast;
            this.bus = bus;
            this.at = at;
            this.body = body;
        }

        private long size() {
            return body.length + (long) OVERHEAD * cast.servers().size();
        }
    }

    private final long mostBytes;
    private final Duration longest;
    private final Set<Item> oldestFirst = new LinkedHashSet<>();
    private final Map<String, Item> byServer = new HashMap<>();
    private long bytes;

    CastShelf(long mostBytes, Duration longest) {
        this.mostBytes = mostBytes;
        this.longest = longest;
    }

    /** A server's earlier cast has been received or overtaken, so this one takes its place. */
    synchronized void put(Item item) {
        for (String server : item.cast.servers()) {
            of(server).ifPresent(this::remove);
        }
        item.cast.servers().forEach(server -> byServer.put(server, item));
        oldestFirst.add(item);
        bytes += item.size();
        while (bytes > mostBytes) {
            remove(oldestFirst.iterator().next());
        }
    }

    synchronized Optional<Item> of(String serverId) {
        return Optional.ofNullable(byServer.get(serverId));
    }

    /** True for only one caller. */
    synchronized boolean remove(Item item) {
        if (!oldestFirst.remove(item)) {
            return false;
        }
        item.cast.servers().forEach(byServer::remove);
        bytes -= item.size();
        return true;
    }

    synchronized void removeAllTo(ServiceId receiver) {
        removeIf(item -> item.cast.receiver().equals(receiver));
    }

    synchronized void expire(Instant now) {
        removeIf(item -> Due.after(item.at, longest, now));
    }

    private void removeIf(Predicate<Item> test) {
        oldestFirst.stream().filter(test).toList().forEach(this::remove);
    }
}
