package org.tiercel.ingest;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.Cloud;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.Server;
import org.tiercel.rules.OperationTable;

/**
 * Finds the servers that are in mid-operation, and keeps no others. A large cloud is seldom listed whole: in between,
 * it is asked only for what has changed. For one thread.
 */
final class BusyServers {
    /** Up to here, a whole listing takes no more calls than one of changes. */
    static final int SMALL_CLOUD = 4000;

    private static final int ONE_PAGE = 1000;
    private static final String CELL_MAY_BE_DOWN = "A call that needs every cell failed, so one may be down";
    private static final Duration WHOLE_EVERY = Duration.ofHours(6);
    private static final Duration REST_PER_SERVER = Duration.ofMillis(1);
    private static final int MOST_FAILURES = 5;

    /** @param problem what it may lack */
    record Listing(List<Server> busy, @Nullable String problem) {}

    private final Cloud cloud;
    private final Map<String, Server> busy = new LinkedHashMap<>();

    /** Each change before this is in {@link #busy}. Null where only a whole listing will do. */
    private @Nullable Instant knownUpTo;

    private Instant wholeAt = Instant.MIN;
    private boolean wholeLackedCell;
    private int listed;
    private Instant restingSince = Instant.MIN;
    private int failures;

    BusyServers(Cloud cloud) {
        this.cloud = cloud;
    }

    /** All that are busy, as of now or later. Empty where a large cloud needs a whole listing, and has just had one. */
    Optional<Listing> list(Instant now) throws CloudException {
        boolean resting = listed > SMALL_CLOUD && !Due.after(restingSince, REST_PER_SERVER.multipliedBy(listed), now);
        if (knownUpTo != null && (resting || !Due.after(wholeAt, WHOLE_EVERY, now))) {
            var changes = listChanges(knownUpTo, now);
            if (changes.isPresent()) {
                return changes;
            }
        }
        return resting ? Optional.empty() : Optional.of(listWhole(now));
    }

    /** A listing of changes misses a deletion if Nova has archived the server since. */
    void forget(String serverId) {
        busy.remove(serverId);
    }

    private Listing listWhole(Instant now) throws CloudException {
        boolean lacksCell = (listed == 0 || listed >= ONE_PAGE) && cloud.cells() == Cloud.Coverage.SOME_CELLS;
        var found = new HashSet<String>();
        var count = new AtomicInteger();
        int unknown;
        try {
            unknown = cloud.listServers(server -> {
                count.incrementAndGet();
                if (note(server)) {
                    found.add(server.id());
                }
            });
        } finally {
            listed = Math.max(listed, count.get());
            restingSince = Instant.now();
        }
        // Nova names the servers of a cell that is down only where there is room for them on the first page.
        wholeLackedCell =
                unknown > 0 || (listed >= ONE_PAGE && (lacksCell || cloud.cells() == Cloud.Coverage.SOME_CELLS));
        if (!wholeLackedCell) {
            listed = count.get();
            busy.keySet().retainAll(found);
        }
        knownUpTo = listed > SMALL_CLOUD ? now : null;
        wholeAt = now;
        failures = 0;
        if (unknown > 0) {
            return listing("Nova lists " + Words.count(unknown, "server") + " as UNKNOWN: a cell is down");
        }
        return listing(wholeLackedCell ? CELL_MAY_BE_DOWN : null);
    }

    private Optional<Listing> listChanges(Instant since, Instant now) throws CloudException {
        Cloud.Coverage coverage;
        try {
            coverage = cloud.listChangedServers(since, this::note);
            failures = 0;
        } catch (CloudException e) {
            if (++failures >= MOST_FAILURES) {
                knownUpTo = null;
            }
            throw e;
        }
        if (coverage == Cloud.Coverage.SOME_CELLS) {
            return Optional.of(listing(CELL_MAY_BE_DOWN));
        }
        // The servers of a cell that has come back were never listed, and need not have changed.
        boolean enough = coverage == Cloud.Coverage.EVERY_CELL && !wholeLackedCell;
        knownUpTo = enough ? now : null;
        return enough ? Optional.of(listing(null)) : Optional.empty();
    }

    private Listing listing(@Nullable String problem) {
        return new Listing(List.copyOf(busy.values()), problem);
    }

    /** @return whether it is busy */
    private boolean note(Server server) {
        if (!server.status().equals("DELETED")
                && (OperationTable.underWay(server).isPresent() || OperationTable.holdsSlot(server))) {
            busy.put(server.id(), server);
            return true;
        }
        busy.remove(server.id());
        return false;
    }
}
