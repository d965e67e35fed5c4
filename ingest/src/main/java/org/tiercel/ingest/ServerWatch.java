package org.tiercel.ingest;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;
import org.tiercel.bus.Outlet;
import org.tiercel.core.Event;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.Cloud;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.Server;
import org.tiercel.rules.OperationTable;
import org.tiercel.rules.Sources;

/** Reads servers from the API: those that the detectors ask about, and those that a listing shows in mid-operation. */
final class ServerWatch {
    private static final Duration RETRY_LISTING = Duration.ofSeconds(10);
    /** The detectors ask again sooner than this, so a failure that matters stays reported. */
    private static final Duration FAILURE_SHOWN = Duration.ofSeconds(10);

    private static final int MOST_WAITING = 10_000;

    private final Cloud cloud;
    private final Outlet<Event> events;
    private final Lookout lookout;
    private final Duration listEvery;
    private final BusyServers busy;
    private final BlockingQueue<String> queue = new LinkedBlockingQueue<>();
    private final Set<String> pending = ConcurrentHashMap.newKeySet();
    private Instant listedAt = Instant.EPOCH;

    /** Of the last listing that lacked no cell. Only that shows all the work that began in a gap. */
    private volatile Instant vouchedAt = Instant.EPOCH;

    private volatile @Nullable String listingProblem;
    private volatile @Nullable Failure readFailure;
    private Instant triedAt = Instant.MIN;

    private record Failure(Instant at, String message) {}

    ServerWatch(Cloud cloud, Outlet<Event> events, Lookout lookout, Duration listEvery) {
        this.cloud = cloud;
        this.events = events;
        this.lookout = lookout;
        this.listEvery = listEvery;
        busy = new BusyServers(cloud);
    }

    void ask(String serverId) {
        if (pending.size() < MOST_WAITING && pending.add(serverId)) {
            queue.add(serverId);
        }
    }

    /** Waits for a question, and answers it. Several threads may. */
    void answerOne() throws IOException, InterruptedException {
        String id = queue.take();
        try {
            read(id);
        } finally {
            pending.remove(id);
        }
    }

    /** @return whether the server may exist */
    private boolean read(String id) throws IOException, InterruptedException {
        Instant at = Instant.now();
        try {
            var snapshot = cloud.inspect(id);
            events.publish(List.of(new Event.Reading(at, id, snapshot.orElse(null))));
            if (Instant.now().isAfter(at.plus(Sources.LONGEST_READ))) {
                failed("reading a server takes over " + Words.of(Sources.LONGEST_READ)
                        + ", too long to confirm a finding");
            }
            return snapshot.isPresent();
        } catch (CloudException e) {
            failed(e.getMessage());
            return true;
        }
    }

    private void failed(String message) {
        var earlier = recentFailure();
        readFailure = new Failure(Instant.now(), earlier == null ? message : earlier.message());
    }

    private @Nullable Failure recentFailure() {
        var failure = readFailure;
        return failure != null && !Due.after(failure.at(), FAILURE_SHOWN, Instant.now()) ? failure : null;
    }

    /** @param lastGap the end of the latest gap on any bus, after which the cloud must be listed again */
    void listIfDue(Instant lastGap) throws IOException, InterruptedException {
        Instant now = Instant.now();
        if (!Due.after(triedAt, RETRY_LISTING, now)
                || (listedAt.isAfter(lastGap) && !Due.after(listedAt, listEvery, now))) {
            return;
        }
        // Holds also where Kafka fails half way: a listing is too costly to repeat at once.
        triedAt = now;
        try {
            var listing = busy.list(now);
            if (listing.isEmpty()) {
                if (listingProblem == null && !listedAt.isAfter(lastGap)) {
                    listingProblem = "a bus has had a gap, and so large a cloud is not listed again at once";
                }
                return;
            }
            tell(listing.get().busy(), now);
            listingProblem = listing.get().problem();
            listedAt = now;
            vouchedAt = listingProblem == null ? now : vouchedAt;
            triedAt = Instant.MIN;
        } catch (CloudException e) {
            listingProblem = e.getMessage();
            triedAt = Instant.now();
        }
    }

    private void tell(List<Server> servers, Instant at) throws IOException, InterruptedException {
        var atWork = new ArrayList<Event>();
        for (Server server : servers) {
            if (server.host() != null && OperationTable.holdsSlot(server)) {
                atWork.add(new Event.Busy(at, server.id(), server.host()));
            }
        }
        events.publish(atWork);
        for (Server server : servers) {
            if (OperationTable.underWay(server).isPresent() && !read(server.id())) {
                busy.forget(server.id());
            }
        }
    }

    /** @param apiInSight without the API, its own blind spot says all that there is to say */
    void report(boolean apiInSight) throws IOException, InterruptedException {
        var failure = recentFailure();
        String problem = listingProblem != null ? listingProblem : failure == null ? null : failure.message();
        lookout.report(Instant.now(), vouchedAt, apiInSight ? problem : null);
    }
}
