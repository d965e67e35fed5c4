package org.tiercel.app.service;

import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.tiercel.bus.Follower;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Topic;
import org.tiercel.core.Deadline;
import org.tiercel.core.Finding;
import org.tiercel.core.FindingChange;
import org.tiercel.core.Layer;
import org.tiercel.core.Overview;
import org.tiercel.core.RequestTrace;

/** The findings, layers, deadlines and traces, as the topics have them. */
final class Board implements AutoCloseable {
    private static final int MOST_RESOLVED = 10_000;

    private final Map<String, Finding> open = new LinkedHashMap<>();
    private final Map<String, Finding> resolved = new LinkedHashMap<>();
    private final Map<String, Layer> layers = new ConcurrentHashMap<>();
    private final Map<String, Deadline> deadlines = new ConcurrentHashMap<>();
    private final Map<String, RequestTrace> traces = new ConcurrentHashMap<>();
    private final AtomicLong findingChanges = new AtomicLong();
    private final AtomicLong layerChanges = new AtomicLong();
    private final AtomicLong traceChanges = new AtomicLong();
    private final List<Follower> followers = new CopyOnWriteArrayList<>();

    /** Tells of each change to a finding, and each request's end, after {@code since}. */
    void follow(Kafka kafka, Instant since, Consumer<FindingChange> news, Consumer<RequestTrace> ends) {
        followers.addAll(List.of(
                new Follower(kafka, Topic.FINDINGS, Follower.From.BEGINNING, (id, change) -> {
                    if (change != null) {
                        accept(change.finding());
                        findingChanges.incrementAndGet();
                        if (change.at().isAfter(since)) {
                            news.accept(change);
                        }
                    }
                }),
                new Follower(kafka, Topic.LAYERS, Follower.From.BEGINNING, (id, layer) -> {
                    layers.compute(id, (key, old) -> layer);
                    layerChanges.incrementAndGet();
                }),
                new Follower(
                        kafka,
                        Topic.DEADLINES,
                        Follower.From.BEGINNING,
                        (id, deadline) -> deadlines.compute(id, (key, old) -> deadline)),
                new Follower(kafka, Topic.REQUESTS, Follower.From.BEGINNING, (id, trace) -> {
                    RequestTrace before = trace == null ? traces.remove(id) : traces.put(id, trace);
                    traceChanges.incrementAndGet();
                    if (trace != null
                            && trace.endedAt() != null
                            && trace.endedAt().isAfter(since)
                            && (before == null || before.endedAt() == null)) {
                        ends.accept(trace);
                    }
                })));
    }

    private synchronized void accept(Finding finding) {
        open.remove(finding.id());
        (finding.isOpen() ? open : resolved).put(finding.id(), finding);
        if (resolved.size() > MOST_RESOLVED) {
            resolved.remove(resolved.keySet().iterator().next());
        }
    }

    Overview.Revisions revisions() {
        return new Overview.Revisions(findingChanges.get(), layerChanges.get(), traceChanges.get());
    }

    boolean caughtUp() {
        return !followers.isEmpty() && followers.stream().allMatch(Follower::caughtUp);
    }

    boolean isInTouch() {
        return followers.stream().allMatch(Follower::isInTouch);
    }

    synchronized List<Finding> open() {
        return List.copyOf(open.values());
    }

    synchronized List<Finding> findings() {
        return Stream.concat(open.values().stream(), resolved.values().stream()).toList();
    }

    Optional<Layer> layer(String id) {
        return Optional.ofNullable(layers.get(id));
    }

    List<Deadline> deadlines() {
        return List.copyOf(deadlines.values());
    }

    List<Layer> layers() {
        return List.copyOf(layers.values());
    }

    List<RequestTrace> traces() {
        return List.copyOf(traces.values());
    }

    List<RequestTrace> request(String requestId) {
        return traces.values().stream()
                .filter(trace -> requestId.equals(trace.requestId()))
                .sorted(Comparator.comparing(RequestTrace::startedAt))
                .toList();
    }

    @Override
    public void close() {
        followers.forEach(Follower::close);
    }
}
