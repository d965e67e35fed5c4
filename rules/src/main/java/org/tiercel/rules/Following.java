package org.tiercel.rules;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Event;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.rules.Mark.Kind;

/** Folds what the bus says of a server into its track. */
final class Following {
    static final String FAILED = " failed";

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
            return OperationTable.byFinished(finish.handler())
                    .map(row -> finish(track, row, finish))
                    .orElse(track);
        }
        return notice(track, (Event.Notice) event);
    }

    private static Track finish(Track track, OperationTable.Row row, Event.Finish finish) {
        String handler = finish.handler();
        Mark mark;
        if (finish.failed() || row.isEndedBy(handler)) {
            String name = handler + (finish.failed() ? FAILED : " finished");
            mark = new Mark(Kind.FINISHED, name, null, finish.worker(), 0, finish.at());
        } else if (row.isHandedOnBy(handler)) {
            mark = new Mark(Kind.PASSED, handler, null, finish.worker(), 0, finish.at());
        } else {
            return track;
        }
        return track.marked(row.operation(), finish.requestId(), mark);
    }

    private static Track cast(Track track, Event.Cast cast) {
        var row = Optional.ofNullable(cast.operation())
                .map(OperationTable::of)
                .or(() -> OperationTable.byCast(cast.method()));
        var sent = new Mark(Kind.CAST, cast.method(), cast.receiver(), null, cast.attempt(), cast.at());
        String task = cast.taskState();
        // The cast alone tells a hard reboot from a soft one, where Nova does not notify of state changes.
        if (task != null && row.isPresent() && row.get().accepted().indexOf(task) > 0) {
            track = mark(track, row, cast, Mark.of(Kind.TASK, task, null, cast.at()));
        }
        if (cast.imageId() != null) {
            track = mark(track, row, cast, Mark.of(Kind.IMAGE, cast.imageId(), null, cast.at()));
        }
        return mark(track, row, cast, sent);
    }

    private static Track notice(Track track, Event.Notice notice) {
        String type = notice.type();
        if ("deleted".equals(notice.vmState()) || type.equals("instance.delete.end")) {
            track = track.deleted(notice.at());
        }
        return switch (type) {
            case "instance.update" -> update(track, notice);
            case "scheduler.select_destinations.end" ->
                track.marked(Operation.CREATE, notice.requestId(), Mark.of(Kind.SCHEDULED, type, null, notice.at()));
            case "compute_task.build_instances.error" ->
                track.marked(Operation.CREATE, notice.requestId(), Mark.of(Kind.CLEARED, "error", null, notice.at()));
            default -> step(track, notice);
        };
    }

    private static Track step(Track track, Event.Notice notice) {
        String type = notice.type();
        // A resize that fails on one compute may be given to another.
        var found = OperationTable.byNotification(type).filter(row -> !(row.isRelayed() && type.endsWith(".error")));
        if (found.isEmpty()) {
            return track;
        }
        var row = found.get();
        boolean goesOn = type.endsWith(".start")
                || (type.endsWith(".end")
                        && (row.roams() || row.operation() == Operation.SHELVE)
                        && row.sets(notice.taskState()));
        var mark = Mark.of(goesOn ? Kind.STARTED : Kind.FINISHED, type, workerAt(row, notice.host()), notice.at());
        return mark(track, found, notice, mark);
    }

    /** The server's host is not the compute at work in a move. In an evacuation it is the very one that died. */
    private static @Nullable ServiceId workerAt(OperationTable.Row row, @Nullable String host) {
        return host == null || row.roams() ? null : ServiceId.compute(host);
    }

    private static Track update(Track track, Event.Notice notice) {
        String task = notice.taskState();
        var row = OperationTable.underWay(notice.vmState(), task);
        if (row.isPresent()) {
            String step = requireNonNullElse(task, OperationTable.BUILDING);
            ServiceId compute = row.get().working().contains(step) ? workerAt(row.get(), notice.host()) : null;
            return mark(track, row, notice, Mark.of(Kind.TASK, step, compute, notice.at()));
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
}
