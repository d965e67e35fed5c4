package org.tiercel.rules;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Event;
import org.tiercel.core.Operation;
import org.tiercel.core.Subject;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.rules.Mark.Kind;

/**
 * A server's recent requests.
 *
 * @param reading the API's latest word on it
 * @param idleAt when a notification last showed it with no task
 * @param deletedAt when a notification showed it deleted
 */
record Track(
        Event.ServerRef server,
        List<Request> requests,
        Event.@Nullable Reading reading,
        @Nullable Instant idleAt,
        @Nullable Instant deletedAt) {

    private static final int MOST_REQUESTS = 16;

    /** @param words are seldom needed */
    record Ending(Instant at, Supplier<String> words) {
        Ending(Instant at, String how) {
            this(at, () -> how);
        }

        static Ending by(Mark mark) {
            return new Ending(mark.at(), () -> mark.evidence().text());
        }

        String how() {
            return words.get();
        }
    }

    static Track of(String serverId) {
        return new Track(Event.ServerRef.of(serverId), List.of(), null, null, null);
    }

    Track knowing(Event.ServerRef news) {
        var merged = new Event.ServerRef(
                server.id(),
                news.name() == null ? server.name() : news.name(),
                news.projectId() == null ? server.projectId() : news.projectId());
        return new Track(merged, requests, reading, idleAt, deletedAt);
    }

    Track marked(Operation operation, @Nullable String requestId, Mark mark) {
        return find(operation, requestId)
                .map(known -> replacing(known, known.knownAs(operation).with(requestId, mark)))
                .orElseGet(() -> adding(new Request(operation, requestId, List.of(mark))));
    }

    /** A client that keeps repeating a stuck delete makes a request each time, which shows only the task state. */
    private Track adding(Request request) {
        var kept = new ArrayList<>(requests);
        if (kept.size() >= MOST_REQUESTS) {
            var current = current();
            kept.stream()
                    .filter(old -> !current.equals(Optional.of(old)))
                    .min(Comparator.comparing((Request old) ->
                                    old.isCertain() || old.end().isPresent())
                            .thenComparing(Request::startedAt))
                    .ifPresent(kept::remove);
        }
        kept.add(request);
        return with(List.copyOf(kept));
    }

    Optional<Request> find(Operation operation, @Nullable String requestId) {
        for (Request request : requests) {
            if (request.is(operation, requestId)) {
                return Optional.of(request);
            }
        }
        return Optional.empty();
    }

    Track replacing(Request old, Request changed) {
        var all = new ArrayList<>(requests);
        Collections.replaceAll(all, old, changed);
        return with(List.copyOf(all));
    }

    Track with(List<Request> changed) {
        return new Track(server, changed, reading, idleAt, deletedAt);
    }

    Track read(Event.@Nullable Reading latest) {
        return new Track(server, requests, latest, idleAt, deletedAt);
    }

    Track idle(Instant at) {
        return new Track(server, requests, reading, idleAt == null ? at : Patience.later(idleAt, at), deletedAt);
    }

    Track deleted(Instant at) {
        return new Track(
                server, requests, reading, idleAt, deletedAt == null || at.isBefore(deletedAt) ? at : deletedAt);
    }

    Subject subject() {
        return new Subject(Subject.Type.SERVER, server.id(), requireNonNullElse(server.name(), server.id()));
    }

    /** Nova runs one task for a server at a time. A request known only by its task state yields to a certain one. */
    Optional<Request> current() {
        Request newestCertain = null;
        Request oldest = null;
        for (Request request : requests) {
            if (!request.exists() || ending(request).isPresent()) {
                continue;
            }
            if (request.isCertain()
                    && (newestCertain == null || !request.startedAt().isBefore(newestCertain.startedAt()))) {
                newestCertain = request;
            }
            if (oldest == null || request.startedAt().isBefore(oldest.startedAt())) {
                oldest = request;
            }
        }
        return Optional.ofNullable(newestCertain == null ? oldest : newestCertain);
    }

    Optional<Ending> ending(Request request) {
        var own = request.end().map(Ending::by);
        if (own.isPresent()) {
            return own;
        }
        if (deletedAt != null) {
            return Optional.of(new Ending(deletedAt, "the server was deleted"));
        }
        for (Request other : requests) {
            var ending = endedBy(request, other);
            if (ending.isPresent()) {
                return ending;
            }
        }
        return !request.isCertain() && idleAt != null && idleAt.isAfter(request.startedAt())
                ? Optional.of(new Ending(idleAt, "the task ended"))
                : Optional.empty();
    }

    private Optional<Ending> endedBy(Request request, Request other) {
        if (!request.isCertain() && other.isCertain()) {
            return other.end()
                    .filter(end -> end.at().isAfter(request.startedAt()))
                    .map(end -> new Ending(end.at(), "the task ended"));
        }
        // Deleting a server that was resized confirms the resize first, under the delete's id.
        boolean oneRequest = request.id() != null && request.id().equals(other.id());
        if (oneRequest
                || !other.startedAt().isAfter(request.startedAt())
                || isConfirmedSince(request, other.startedAt())) {
            return Optional.empty();
        }
        if (other.isWitnessed()) {
            return Optional.of(new Ending(
                    other.startedAt(), "a later request to " + other.operation().asked() + " took over"));
        }
        // A reset, or a compute that restarted, clears the task under an id of its own.
        return OperationTable.areAlike(other.operation(), request.operation()) && !other.exists()
                ? other.last(mark -> mark.is(Kind.CLEARED)).map(Ending::by)
                : Optional.empty();
    }

    /** The API outranks the bus, where old messages can come late. */
    private boolean isConfirmedSince(Request request, Instant when) {
        var snapshot = snapshotSince(when);
        var action = snapshot == null ? null : snapshot.action();
        return action != null && action.requestId().equals(request.id());
    }

    /** What a read that began no earlier than {@code when} showed. */
    @Nullable
    Snapshot snapshotSince(Instant when) {
        return reading == null || reading.at().isBefore(when) ? null : reading.snapshot();
    }

    Instant lastNewsOf(Request request) {
        return reading == null ? request.lastNewsAt() : Patience.later(request.lastNewsAt(), reading.at());
    }
}
