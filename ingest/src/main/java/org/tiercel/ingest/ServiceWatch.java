package org.tiercel.ingest;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.tiercel.bus.Outlet;
import org.tiercel.core.Event;
import org.tiercel.core.ServiceId;
import org.tiercel.core.cloud.Cloud;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.ComputeService;

/** Follows Nova's list of computes: slowly, and every second for one whose probe has just come to disagree with it. */
final class ServiceWatch {
    private static final Duration LIST_EVERY = Duration.ofSeconds(10);
    private static final Duration REPEAT_EVERY = Duration.ofMinutes(1);
    /** Nova comes round within {@code service_down_time}, or not at all. */
    private static final Duration CLOSE_WATCH = Duration.ofMinutes(3);

    private static final int MOST_ASKED_SINGLY = 3;

    /** A longer list is not read every second, however many computes are in doubt. They take turns instead. */
    private static final int SHORT_LIST = 1000;

    private static final Duration REST_PER_COMPUTE = Duration.ofMillis(1);

    private final Cloud cloud;
    private final Outlet<Event> events;
    private final Lookout lookout;
    private final List<Roster> rosters;
    private final Map<String, Event.Registration> published = new HashMap<>();
    private final Map<String, Instant> doubtedSince = new HashMap<>();
    private Instant listedAt = Instant.MIN;
    private int turn;

    ServiceWatch(Cloud cloud, Outlet<Event> events, Lookout lookout, List<Roster> rosters) {
        this.cloud = cloud;
        this.events = events;
        this.lookout = lookout;
        this.rosters = rosters;
    }

    void run() throws IOException, InterruptedException {
        Instant now = Instant.now();
        var doubted = doubted(now);
        try {
            if (Due.after(listedAt, LIST_EVERY, now)
                    || (doubted.size() > MOST_ASKED_SINGLY && hasRested(now))
                    || !askSingly(doubted, now)) {
                list(now);
            }
        } catch (CloudException e) {
            listedAt = now.minus(LIST_EVERY).plusSeconds(2);
            lookout.blind(e.getMessage());
        }
    }

    private boolean hasRested(Instant now) {
        return published.size() <= SHORT_LIST
                || Due.after(listedAt, REST_PER_COMPUTE.multipliedBy(published.size()), now);
    }

    /** False after a failure, which may be one compute's alone: only the listing tells whether the API is in sight. */
    private boolean askSingly(List<String> hosts, Instant now) throws IOException, InterruptedException {
        try {
            for (int asked = 0; asked < Math.min(hosts.size(), MOST_ASKED_SINGLY); asked++) {
                String host = hosts.get(Math.floorMod(turn++, hosts.size()));
                publish(cloud.compute(host).stream().toList(), now);
            }
            return true;
        } catch (CloudException e) {
            return false;
        }
    }

    private void list(Instant now) throws CloudException, IOException, InterruptedException {
        var computes = cloud.computes();
        published.keySet().retainAll(computes.stream().map(ComputeService::host).collect(Collectors.toSet()));
        publish(computes, now);
        for (Roster roster : rosters) {
            // With several buses, a compute's own messages tell which it is on.
            computes.stream()
                    .map(compute -> ServiceId.compute(compute.host()))
                    .filter(service -> rosters.size() == 1 || roster.has(service))
                    .forEach(roster::mention);
            roster.forgetUnmentionedComputes();
        }
        lookout.report(Instant.now(), lookout.clearSince().orElse(now), null);
        listedAt = now;
    }

    private void publish(List<ComputeService> computes, Instant at) throws IOException, InterruptedException {
        var news = computes.stream()
                .filter(compute -> {
                    var known = published.get(compute.host());
                    return known == null || !known.service().equals(compute) || Due.after(known.at(), REPEAT_EVERY, at);
                })
                .map(compute -> new Event.Registration(at, compute))
                .toList();
        events.publish(news);
        news.forEach(registration -> published.put(registration.service().host(), registration));
    }

    private List<String> doubted(Instant now) {
        var hosts = new HashSet<String>();
        rosters.forEach(roster -> roster.forEachProbedCompute((host, alive) -> {
            var known = published.get(host);
            if (known != null && alive != known.service().up()) {
                hosts.add(host);
            }
        }));
        doubtedSince.keySet().retainAll(hosts);
        return hosts.stream()
                .filter(host -> doubtedSince
                        .computeIfAbsent(host, first -> now)
                        .plus(CLOSE_WATCH)
                        .isAfter(now))
                .toList();
    }
}
