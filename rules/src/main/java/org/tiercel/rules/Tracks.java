package org.tiercel.rules;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.RequestTrace;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;

/** Keeps the servers' tracks, knows which of them need a look at each tick, and publishes their traces. */
final class Tracks {
    /**
     * A track that has changed since its traces were published. A request's events come in bursts, so that is done once
     * in a round.
     *
     * @param keys of the traces that stand
     */
    record Untold(List<String> keys) {}

    private final Ledger ledger;
    private final List<Effect> effects;
    private final Set<String> busy = new TreeSet<>();

    /** What the traces of each untold track were made from. A restore loses it, and they are all published again. */
    private final Map<String, Map<String, Tracing>> told = new HashMap<>();

    Tracks(Ledger ledger, List<Effect> effects) {
        this.ledger = ledger;
        this.effects = effects;
        ledger.tracks.values().forEach(track -> busy.add(track.server().id()));
    }

    void change(String serverId, UnaryOperator<Track> change) {
        Track before = ledger.tracks.find(serverId).orElseGet(() -> Track.of(serverId));
        Track after = change.apply(before);
        if (after.equals(before)) {
            return;
        }
        if (after.requests().isEmpty()) {
            ledger.tracks.remove(serverId);
        } else {
            ledger.tracks.put(serverId, after);
            busy.add(serverId);
        }
        if (ledger.untold.get(serverId) == null) {
            var old = tracings(before);
            told.put(serverId, old);
            ledger.untold.put(serverId, new Untold(List.copyOf(old.keySet())));
        }
    }

    void publish() {
        var all = new TreeMap<String, Untold>();
        ledger.untold.forEach(all::put);
        all.forEach((serverId, untold) -> {
            ledger.untold.remove(serverId);
            Map<String, Tracing> old = requireNonNullElse(told.remove(serverId), Map.of());
            var fresh = tracings(ledger.tracks.find(serverId).orElseGet(() -> Track.of(serverId)));
            fresh.forEach((key, tracing) -> {
                if (!tracing.equals(old.get(key))) {
                    effects.add(new Effect.ShowTrace(key, tracing.trace()));
                }
            });
            untold.keys().stream()
                    .filter(key -> !fresh.containsKey(key))
                    .forEach(key -> effects.add(new Effect.ShowTrace(key, null)));
        });
    }

    List<Track> busy() {
        return busy.stream()
                .map(id -> ledger.tracks.find(id).orElseGet(() -> Track.of(id)))
                .toList();
    }

    /** A reading from before the clock went back would pass for a fresh one. */
    void dropTheFuture(Instant now) {
        for (Track track : busy()) {
            var reading = track.reading();
            if (reading != null && Patience.isAhead(reading.at(), now)) {
                change(track.server().id(), old -> old.read(null));
            }
        }
    }

    /** Until its next change. */
    void rest(Track track) {
        busy.remove(track.server().id());
    }

    /** Only of servers at rest: without the request that ended it, an older one would come back to life. */
    void forgetOld(Instant now) {
        for (Track track : ledger.tracks.values()) {
            if (track.current().isEmpty()) {
                var kept = track.requests().stream()
                        .filter(request -> !Patience.passed(request.lastNewsAt(), Patience.MEMORY, now))
                        .toList();
                Track slim = track.with(kept);
                change(track.server().id(), whole -> slim.current().isEmpty() ? slim : whole);
            }
        }
    }

    private static Map<String, Tracing> tracings(Track track) {
        var tracings = new TreeMap<String, Tracing>();
        var current = track.current();
        for (Request request : track.requests()) {
            Instant endedAt = track.ending(request).map(Track.Ending::at).orElse(null);
            if (request.exists() && (endedAt != null || current.equals(Optional.of(request)))) {
                tracings.put(
                        track.server().id() + "/" + Words.of(request.operation()) + "/" + request.id(),
                        new Tracing(request, track.subject(), track.server().projectId(), endedAt));
            }
        }
        return tracings;
    }

    /** All that a trace is made from. It is cheap to compare, and most of a server's requests do not change. */
    private record Tracing(
            Request request,
            Subject subject,
            @Nullable String projectId,
            @Nullable Instant endedAt) {
        RequestTrace trace() {
            Position position = Position.of(request);
            ServiceId owner = position.owner();
            return new RequestTrace(
                    request.id(),
                    request.operation(),
                    subject,
                    endedAt != null ? RequestTrace.State.ENDED : RequestTrace.State.RUNNING,
                    position.step(),
                    owner == null ? null : owner.id(),
                    request.startedAt(),
                    endedAt,
                    request.timeline(),
                    projectId,
                    Spans.of(request, endedAt),
                    null);
        }
    }
}
