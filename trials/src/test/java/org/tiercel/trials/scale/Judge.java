package org.tiercel.trials.scale;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.tiercel.bus.Follower;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Topic;
import org.tiercel.core.Finding;
import org.tiercel.core.Layer;
import org.tiercel.core.ServiceId;
import org.tiercel.rules.Limits;

/** Reads the committed findings and layers from Kafka, and holds them against what was really done. */
final class Judge implements AutoCloseable {
    private static final class Crash {
        final Instant at = Instant.now();
        final long nanos;
        Instant mendedAt = Instant.MAX;

        Crash(long nanos) {
            this.nanos = nanos;
        }
    }

    /** It is weighed with Tiercel, so it keeps little. */
    private static final int REMEMBERED = 5000;

    private final Set<Crash> unreported = new HashSet<>();
    private final List<Long> delays = new ArrayList<>();
    private final Map<String, Crash> latestByLayer = new HashMap<>();
    private final Set<String> findings = Collections.newSetFromMap(new LinkedHashMap<>(16, 0.75f, true) {
        @Override
        protected boolean removeEldestEntry(Map.Entry<String, Boolean> eldest) {
            return size() > REMEMBERED;
        }
    });
    private final Set<String> open = new HashSet<>();
    private final Set<String> hostsUp = new HashSet<>();
    private final Set<String> falseDowns = new HashSet<>();
    private final Set<String> suspected = new HashSet<>();
    private final List<Follower> followers;
    private int falseFindings;
    private int blindSpots;

    Judge(Kafka kafka) {
        followers = List.of(
                new Follower(kafka, Topic.FINDINGS, Follower.From.BEGINNING, (id, change) -> found(change.finding())),
                new Follower(kafka, Topic.LAYERS, Follower.From.BEGINNING, (id, layer) -> {
                    if (layer != null) {
                        shown(layer);
                    }
                }));
    }

    /** @param nanos when the wait for its finding began */
    synchronized void crashed(String host, long nanos) {
        var crash = new Crash(nanos);
        unreported.add(crash);
        latestByLayer.put(ServiceId.compute(host).id(), crash);
    }

    synchronized void mended(String host) {
        latestByLayer.get(ServiceId.compute(host).id()).mendedAt = Instant.now();
    }

    private synchronized void found(Finding finding) {
        if (!finding.isOpen()) {
            open.remove(finding.id());
        }
        if (!findings.add(finding.id())) {
            return;
        }
        Crash crash = latestByLayer.get(finding.subject().id());
        if (finding.reason() == Finding.Reason.PROCESS_EXITED && unreported.remove(crash)) {
            delays.add(System.nanoTime() - crash.nanos);
            if (finding.isOpen()) {
                open.add(finding.id());
            }
        } else if (finding.kind() == Finding.Kind.BLIND_SPOT
                && !finding.subject().id().startsWith("compute-")) {
            blindSpots++;
            System.err.println("A blind spot: " + finding.summary() + ": " + finding.cause());
        } else if (!isBrakeForCrashes(finding) && ++falseFindings <= 20) {
            System.err.println("A false finding: " + finding.summary() + ": " + finding.cause());
        }
    }

    private boolean isBrakeForCrashes(Finding finding) {
        return finding.reason() == Finding.Reason.MASS_FAILURE
                && crashes() >= Limits.DEFAULT.massServices()
                && finding.affected().stream().allMatch(subject -> latestByLayer.containsKey(subject.id()));
    }

    private synchronized void shown(Layer layer) {
        Crash crash = latestByLayer.get(layer.id());
        // Word of a restart takes a moment to come.
        if (layer.state() == Layer.State.DOWN
                && (crash == null
                        || layer.since().isBefore(crash.at.minusMillis(1))
                        || layer.since().minusSeconds(2).isAfter(crash.mendedAt))
                && falseDowns.add(layer.id() + layer.since())) {
            System.err.println("A false down: " + layer);
        }
        if (layer.name().equals(Layer.HOST) && layer.state() == Layer.State.UP) {
            hostsUp.add(layer.host());
        } else if (layer.name().equals(Layer.HOST)) {
            suspected.add(layer.host() + layer.since());
        }
    }

    synchronized int hostsSeenUp() {
        return hostsUp.size();
    }

    synchronized boolean awaitsReportOf(String host) {
        return unreported.contains(latestByLayer.get(ServiceId.compute(host).id()));
    }

    synchronized long unreported() {
        return unreported.size();
    }

    private int crashes() {
        return delays.size() + unreported.size();
    }

    /** The crashes whose finding is open. */
    synchronized int unresolved() {
        return open.size();
    }

    /** In milliseconds. A crash that has no finding counts with the time that it has waited. */
    synchronized double delay(int percentile) {
        long now = System.nanoTime();
        long[] sorted = Stream.concat(delays.stream(), unreported.stream().map(crash -> now - crash.nanos))
                .mapToLong(Long::longValue)
                .sorted()
                .toArray();
        return sorted[(sorted.length * percentile + 99) / 100 - 1] / 1e6;
    }

    synchronized Map<String, Number> verdict() {
        return Map.of(
                "crashes", crashes(),
                "unreported", unreported(),
                "unresolved", unresolved(),
                "false_downs", falseDowns.size(),
                "false_findings", falseFindings,
                "false_suspects", suspected.size(),
                "blind_spots", blindSpots);
    }

    @Override
    public void close() {
        followers.forEach(Follower::close);
    }
}
