package org.tiercel.ingest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.ServiceId;
import org.tiercel.core.repair.Casts;
import org.tiercel.rules.OperationTable;
import org.tiercel.rules.Reruns;

/** Casts that may need to be published again, in memory alone. The oldest give way to the bounds. Safe for many threads. */
final class CastShelf {
    /** What a cast costs beside its body, for each of its servers. */
    static final int OVERHEAD = 512;

    private enum State {
        UNRECEIVED,
        RUNNING,
        /** Its receiver has restarted while it ran. */
        CUT_SHORT
    }

    /** No record, since that would print the body. */
    static final class Item {
        final Casts.Kept cast;
        final String bus;
        final Instant at;
        final byte[] body;
        private State state = State.UNRECEIVED;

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
            Optional.ofNullable(byServer.get(server)).ifPresent(this::remove);
        }
        item.cast.servers().forEach(server -> byServer.put(server, item));
        oldestFirst.add(item);
        bytes += item.size();
        while (bytes > mostBytes) {
            remove(oldestFirst.iterator().next());
        }
    }

    /** Never one that a receiver is at work on. */
    synchronized Optional<Item> of(String serverId) {
        return Optional.ofNullable(byServer.get(serverId)).filter(item -> item.state != State.RUNNING);
    }

    synchronized void received(String serverId, @Nullable String requestId) {
        ofRequest(serverId, requestId).ifPresent(item -> {
            item.state = State.RUNNING;
            if (!Reruns.allows(item.cast.method()) || Reruns.involvesDevices(new String(item.body, ISO_8859_1))) {
                remove(item);
            }
        });
    }

    /** A move's handler ends after it has sent the next cast, which must stay. */
    synchronized void finished(String serverId, @Nullable String requestId, String handler) {
        ofRequest(serverId, requestId)
                .filter(item -> item.state != State.UNRECEIVED)
                .filter(item -> OperationTable.handlerOf(item.cast.method()).equals(handler))
                .ifPresent(this::remove);
    }

    private Optional<Item> ofRequest(String serverId, @Nullable String requestId) {
        return Optional.ofNullable(byServer.get(serverId))
                .filter(item -> item.cast.requestId().equals(requestId));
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

    /** A compute that starts takes up most of its servers' tasks by itself, and leaves no receipt. */
    synchronized void restarted(ServiceId receiver) {
        removeIf(item -> item.cast.receiver().equals(receiver) && item.state == State.UNRECEIVED);
        oldestFirst.stream()
                .filter(item -> item.cast.receiver().equals(receiver))
                .forEach(item -> item.state = State.CUT_SHORT);
    }

    synchronized void expire(Instant now) {
        removeIf(item -> Due.after(item.at, longest, now));
    }

    private void removeIf(Predicate<Item> test) {
        oldestFirst.stream().filter(test).toList().forEach(this::remove);
    }
}
