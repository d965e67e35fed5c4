package org.tiercel.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Event;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.rules.Mark.Kind;

/** Folds what the bus and the API say of a server into its track. */
final class Following {
    private Following() {}

    static Track follow(Track before, Event.Progress event) {
        Track track = before.knowing(event.server());
        if (event instanceof Event.Cast cast) {
            return cast(track, cast);
        }
        if (event instanceof Event.Receipt receipt) {
            var mark = new Mark(Kind.RECEIPT, receipt.handler(), receipt.service(), receipt.worker(), 0, receipt.at());
            return mark(track, OperationTable.byHandler(receipt.handler()), event, mark);
        }
        if (event instanceof Event.Finish finish) {
            String name = finish.handler() + (finish.failed() ? " failed" : " finished");
            var mark = new Mark(Kind.FINISHED, name, null, finish.worker(), 0, finish.at());
            return mark(track, OperationTable.byHandler(finish.handler()), event, mark);
        }
        return notice(track, (Event.Notice) event);
    }

    private static Track cast(Track track, Event.Cast cast) {
        var row = OperationTable.byCast(cast.method());
        var sent = new Mark(Kind.CAST, cast.method(), cast.receiver(), null, cast.attempt(), cast.at());
        String task = cast.taskState();
        // The cast alone tells a hard reboot from a soft one, where Nova does not notify of state changes.
        if (task != null && row.isPresent() && row.get().accepted().indexOf(task) > 0) {
            track = mark(track, row, cast, Mark.of(Kind.TASK, task, null, cast.at()));
        }
        return mark(track, row, cast, sent);
    }

    private static Track notice(Track track, Event.Notice notice) {
        String type = notice.type();
        String host = notice.host();
        ServiceId compute = host == null ? null : ServiceId.compute(host);
        if ("deleted".equals(notice.vmState()) || type.equals("instance.delete.end")) {
            track = track.deleted(notice.at());
        }
        return switch (type) {
            case "instance.update" -> update(track, notice, compute);
            case "scheduler.select_destinations.end" ->
                track.marked(Operation.CREATE, notice.requestId(), Mark.of(Kind.SCHEDULED, type, null, notice.at()));
            case "compute_task.build_instances.error" ->
                track.marked(Operation.CREATE, notice.requestId(), Mark.of(Kind.CLEARED, "error", null, notice.at()));
            default -> {
                Kind kind = type.endsWith(".start") ? Kind.STARTED : Kind.FINISHED;
                yield mark(
                        track, OperationTable.byNotification(type), notice, Mark.of(kind, type, compute, notice.at()));
            }
        };
    }

    private static Track update(Track track, Event.Notice notice, @Nullable ServiceId compute) {
        String task = notice.taskState();
        var row = OperationTable.underWay(notice.vmState(), task);
        if (row.isPresent()) {
            String step = requireNonNullElse(task, OperationTable.BUILDING);
            boolean working = row.get().working().contains(step);
            return mark(track, row, notice, Mark.of(Kind.TASK, step, working ? compute : null, notice.at()));
        }
        if (task != null) {
            return track;
        }
        var cleared = Mark.of(Kind.CLEARED, requireNonNullElse(notice.vmState(), "unknown"), null, notice.at());
        return mark(track.idle(notice.at()), OperationTable.byTask(notice.oldTaskState()), notice, cleared);
    }

    private static Track mark(Track track, Optional<OperationTable.Row> row, Event.Progress event, Mark mark) {
        return row.map(known -> track.marked(known.operation(), event.requestId(), mark))
                .orElse(track);
    }

    static Track read(Track before, Event.Reading reading) {
        var previous = before.reading();
        if (previous != null && !reading.at().isAfter(previous.at())) {
            return before;
        }
        Track track = before.read(reading);
        Snapshot snapshot = reading.snapshot();
        for (Request request : before.requests()) {
            if (request.end().isEmpty() && request.startedAt().isBefore(reading.at()) && isOver(request, snapshot)) {
                String state = snapshot == null ? "gone" : snapshot.server().vmState();
                track = track.replacing(request, request.with(null, Mark.of(Kind.OVER, state, null, reading.at())));
            }
        }
        if (snapshot == null) {
            return track;
        }
        Server server = snapshot.server();
        Track named = track.knowing(new Event.ServerRef(server.id(), server.name(), server.projectId()));
        return OperationTable.underWay(server)
                .map(row -> adopt(named, row, snapshot, reading.at()))
                .orElse(named);
    }

    private static boolean isOver(Request request, @Nullable Snapshot snapshot) {
        if (snapshot == null) {
            return true;
        }
        var row = OperationTable.underWay(snapshot.server());
        if (row.isEmpty() || row.get().operation() != request.operation()) {
            return true;
        }
        // The API sets the task before it records the action, so an uncertain request may have no action yet.
        var action = actionOf(row.get(), snapshot);
        return action != null && request.isCertain() && !request.is(request.operation(), action.requestId());
    }

    private static @Nullable ServerAction actionOf(OperationTable.Row row, Snapshot snapshot) {
        var action = snapshot.action();
        return action != null && action.name().equals(row.action()) ? action : null;
    }

    /** Adds what the API knows and the bus did not show, which may be the whole request. */
    private static Track adopt(Track before, OperationTable.Row row, Snapshot snapshot, Instant at) {
        Server server = snapshot.server();
        Operation operation = row.operation();
        var action = actionOf(row, snapshot);
        String id = action == null ? null : action.requestId();
        String host = server.host();
        ServiceId compute = host == null ? null : ServiceId.compute(host);
        if (action == null && operation != Operation.CREATE) {
            var task = Mark.of(Kind.TASK, requireNonNull(server.taskState()), null, at);
            return before.current().isPresent() ? before : before.marked(operation, null, task);
        }
        Track track = before;
        if (track.find(operation, id).filter(Request::isCertain).isEmpty()) {
            Instant started = action == null ? server.createdAt() : action.startedAt();
            var listed = Mark.of(Kind.LISTED, row.action(), compute, started.isBefore(at) ? started : at);
            track = track.marked(operation, id, listed);
        }
        var steps = action == null ? List.<ServerAction.Step>of() : action.steps();
        Request request = track.find(operation, id).orElseThrow();
        if (request.end()
                .filter(end -> end.is(Kind.FINISHED) && Patience.passed(end.at(), Patience.HANDOVER, at))
                .isPresent()) {
            track = track.marked(operation, id, Mark.of(Kind.LINGERS, row.action(), null, at));
        }
        var position = Position.of(request);
        if (position.phase() != Position.Phase.WORKING) {
            for (var step : steps) {
                String worker = step.finished() ? null : step.host();
                var begun = Mark.of(Kind.BEGUN, step.name(), worker == null ? null : ServiceId.compute(worker), at);
                track = track.marked(operation, id, begun);
            }
            String task = server.taskState();
            if (task != null && row.working().contains(task)) {
                track = track.marked(operation, id, Mark.of(Kind.BEGUN, task, compute, at));
            }
        }
        return track;
    }
}
