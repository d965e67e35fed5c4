package org.tiercel.rules;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.tiercel.core.RequestTrace;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Words;

/** Keeps the servers' tracks, knows which of them need a look at each tick, and publishes their traces. */
final class Tracks {
    private final Ledger ledger;
    private final List<Effect> effects;
    private final Set<String> busy = new TreeSet<>();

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
        var old = traces(before);
        traces(after).forEach((key, trace) -> {
            if (!trace.equals(old.remove(key))) {
                effects.add(new Effect.ShowTrace(key, trace));
            }
        });
        old.keySet().forEach(key -> effects.add(new Effect.ShowTrace(key, null)));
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

    private static Map<String, RequestTrace> traces(Track track) {
        var traces = new TreeMap<String, RequestTrace>();
        var current = track.current();
        for (Request request : track.requests()) {
            var ending = track.ending(request);
            if (request.exists() && (ending.isPresent() || current.equals(Optional.of(request)))) {
                Position position = Position.of(request);
                ServiceId owner = position.owner();
                traces.put(
                        track.server().id() + "/" + Words.of(request.operation()) + "/" + request.id(),
                        new RequestTrace(
                                request.id(),
                                request.operation(),
                                track.subject(),
                                ending.isPresent() ? RequestTrace.State.ENDED : RequestTrace.State.RUNNING,
                                position.step(),
                                owner == null ? null : owner.id(),
                                request.startedAt(),
                                ending.map(Track.Ending::at).orElse(null),
                                request.timeline(),
                                track.server().projectId(),
                                Spans.of(request, ending.map(Track.Ending::at).orElse(null)),
                                null));
            }
        }
        return traces;
    }
}
