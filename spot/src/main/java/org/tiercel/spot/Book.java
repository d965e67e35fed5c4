package org.tiercel.spot;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.tiercel.bus.Outlet;
import org.tiercel.core.spot.Amounts;
import org.tiercel.core.spot.SpotChange;
import org.tiercel.core.spot.SpotServer;
import org.tiercel.core.spot.Stop;

/**
 * The leader's records of the spot servers. The owner's news is stored before the record that it is about, so a crash
 * can repeat it and cannot lose it. Safe for many threads.
 */
final class Book {
    /** @param erased takes the ids of those to forget */
    record Outlets(Outlet<SpotServer> servers, Outlet<String> erased, Outlet<SpotChange> changes) {}

    private final Outlets outlets;
    private final Map<String, SpotServer> records = new ConcurrentHashMap<>();
    private final Map<String, SpotServer> told = new ConcurrentHashMap<>();

    Book(Outlets outlets, Collection<SpotServer> stored) {
        this.outlets = outlets;
        stored.forEach(server -> records.put(server.id(), server));
        told.putAll(records);
    }

    Optional<SpotServer> get(String serverId) {
        return Optional.ofNullable(records.get(serverId));
    }

    /** As its owner was last told. */
    Optional<SpotServer> told(String serverId) {
        return Optional.ofNullable(told.get(serverId));
    }

    Optional<Stop> stop(String serverId) {
        return get(serverId).map(SpotServer::stop);
    }

    /** Each keeps the stop that the book has for it. */
    synchronized void save(List<SpotServer> servers, Instant now) throws IOException, InterruptedException {
        var changed = new ArrayList<SpotServer>();
        var news = new ArrayList<SpotChange>();
        for (SpotServer given : servers) {
            SpotServer server = given.with(stop(given.id()).orElse(null));
            if (!server.equals(records.get(server.id()))) {
                changed.add(server);
            }
            if (isSettled(server) && isNews(told.get(server.id()), server)) {
                news.add(new SpotChange(SpotChange.Type.CHANGED, now, server.forOwner()));
            }
        }
        if (!news.isEmpty()) {
            outlets.changes().publish(news);
            news.forEach(change -> told.put(change.server().id(), change.server()));
        }
        if (!changed.isEmpty()) {
            outlets.servers().publish(changed);
            changed.forEach(server -> records.put(server.id(), server));
        }
    }

    /** So that a new price and the cap that follows it a moment later are one piece of news. */
    private static boolean isSettled(SpotServer server) {
        return server.cap() == server.targetCap() || !server.note().isEmpty();
    }

    private static boolean isNews(@Nullable SpotServer before, SpotServer now) {
        return before == null
                || before.state() != now.state()
                || before.cap() != now.cap()
                || !Amounts.same(before.bid(), now.bid())
                || !Amounts.same(before.price(), now.price());
    }

    /** @return false where the server is no longer in the book, so that nothing was stored */
    synchronized boolean saveStop(String serverId, @Nullable Stop stop, Instant now)
            throws IOException, InterruptedException {
        SpotServer last = records.get(serverId);
        if (last == null) {
            return false;
        }
        SpotServer server = last.with(stop);
        if (stop != null && stop.isOver()) {
            var type = stop.stage() == Stop.Stage.STOPPED ? SpotChange.Type.STOPPED : SpotChange.Type.STOP_FAILED;
            outlets.changes().publish(List.of(new SpotChange(type, now, server.forOwner())));
        }
        outlets.servers().publish(List.of(server));
        records.put(serverId, server);
        return true;
    }

    synchronized void end(String serverId, Instant now) throws IOException, InterruptedException {
        SpotServer last = records.get(serverId);
        if (last != null) {
            outlets.changes().publish(List.of(new SpotChange(SpotChange.Type.ENDED, now, last.released())));
            outlets.erased().publish(List.of(serverId));
            records.remove(serverId);
            told.remove(serverId);
        }
    }
}
