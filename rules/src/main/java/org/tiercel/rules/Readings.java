package org.tiercel.rules;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Event;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.rules.Mark.Kind;

/** Folds what the API says of a server into its track. */
final class Readings {
    private Readings() {}

    static Track read(Track before, Event.Reading reading) {
        var previous = before.reading();
        if (previous != null && !reading.at().isAfter(previous.at())) {
            return before;
        }
        Track track = before.read(reading);
        Snapshot snapshot = reading.snapshot();
        for (Request request : before.requests()) {
            if (request.end().isEmpty()
                    && request.startedAt().isBefore(reading.at())
                    && isOver(request, snapshot, reading.at())) {
                String state = snapshot == null ? "gone" : snapshot.server().vmState();
                track = track.replacing(request, request.with(null, Mark.of(Kind.OVER, state, null, reading.at())));
            }
        }
        if (snapshot == null) {
            return track;
        }
        Server server = snapshot.server();
        Track named = track.knowing(new Event.ServerRef(server.id(), server.name(), server.projectId()));
        // Nova also leaves an action without events where it turns a request down, so only a task proves one under way.
        return OperationTable.underWay(snapshot)
                .filter(row -> row.setsTask()
                        || named.find(
                                        row.operation(),
                                        requireNonNull(snapshot.action()).requestId())
                                .isPresent())
                .map(row -> adopt(named, row, snapshot, reading.at()))
                .orElse(named);
    }

    private static boolean isOver(Request request, @Nullable Snapshot snapshot, Instant at) {
        if (snapshot == null) {
            return true;
        }
        var row = request.row().setsTask()
                ? OperationTable.underWay(snapshot.server())
                : OperationTable.underWay(snapshot);
        if (row.isEmpty() || !OperationTable.areAlike(row.get().operation(), request.operation())) {
            return true;
        }
        // The event of a port that was never attached or detached stays open for ever, and holds nothing up.
        if (!row.get().setsTask()
                && request.operation() != Operation.CONFIRM_RESIZE
                && Patience.passed(request.startedAt(), Patience.MEMORY, at)) {
            return true;
        }
        // The API sets the task before it records the action, so an uncertain request may have no action yet.
        var action = actionOf(row.get(), snapshot);
        return action != null && request.isCertain() && !request.is(request.operation(), action.requestId());
    }

    private static @Nullable ServerAction actionOf(OperationTable.Row row, Snapshot snapshot) {
        var action = snapshot.action();
        return OperationTable.byAction(action)
                        .filter(asked -> asked.covers(row.operation()) && !isPastShelve(requireNonNull(action)))
                        .isPresent()
                ? action
                : null;
    }

    /** When {@code shelved_offload_time} is up, Nova offloads a server with no action of its own. */
    private static boolean isPastShelve(ServerAction action) {
        return action.steps().stream()
                .anyMatch(step -> step.finished() && step.name().equals("compute_shelve_instance"));
    }

    /** Adds what the API knows and the bus did not show, which may be the whole request. */
    private static Track adopt(Track before, OperationTable.Row row, Snapshot snapshot, Instant at) {
        Server server = snapshot.server();
        Operation operation = row.operation();
        var action = actionOf(row, snapshot);
        String id = action == null ? null : action.requestId();
        String host = server.host();
        ServiceId compute = host == null || row.roams() ? null : ServiceId.compute(host);
        if (action == null && operation != Operation.CREATE) {
            var task = Mark.of(Kind.TASK, requireNonNull(server.taskState()), null, at);
            return before.current().isPresent() ? before : before.marked(operation, null, task);
        }
        Track track = before;
        if (track.find(operation, id)
                .filter(known -> known.isCertain() && known.operation() == operation)
                .isEmpty()) {
            Instant started = action == null ? server.createdAt() : action.startedAt();
            var listed = Mark.of(Kind.LISTED, row.action(), compute, Patience.earlier(started, at));
            track = track.marked(operation, id, listed);
        }
        Request request = track.find(operation, id).orElseThrow();
        if (request.end()
                .filter(end -> end.is(Kind.FINISHED) && Patience.passed(end.at(), Patience.HANDOVER, at))
                .isPresent()) {
            track = track.marked(operation, id, Mark.of(Kind.LINGERS, row.action(), null, at));
        }
        if (row.roams() || Position.of(request).phase() != Position.Phase.WORKING) {
            for (var step : action == null ? List.<ServerAction.Step>of() : action.steps()) {
                for (Mark mark : marks(row, step, at)) {
                    track = track.marked(operation, id, mark);
                }
            }
            String task = server.taskState();
            if (task != null && row.working().contains(task)) {
                track = track.marked(operation, id, Mark.of(Kind.BEGUN, task, compute, at));
            }
        }
        return track;
    }

    private static List<Mark> marks(OperationTable.Row row, ServerAction.Step step, Instant at) {
        String name = step.name();
        String host = step.host();
        boolean onCompute = row.hops().get(row.hopShownBy(name)).onCompute();
        ServiceId compute = host == null || !onCompute ? null : ServiceId.compute(host);
        if (step.finished() && onCompute && row.isHandedOnBy(name)) {
            return List.of(Mark.of(Kind.BEGUN, name, compute, at), Mark.of(Kind.PASSED, name, compute, at));
        }
        return List.of(Mark.of(Kind.BEGUN, name, step.finished() && row.isEndedBy(name) ? null : compute, at));
    }
}
