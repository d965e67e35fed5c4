package org.tiercel.rules;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.tiercel.core.Event;
import org.tiercel.core.Event.Probe.Outcome;
import org.tiercel.core.Finding;
import org.tiercel.core.FindingChange;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.cloud.ServerAction;

/** One request, taken hop by hop as far as a test likes, on the bus and in the API. Each hop has a compute of its own. */
final class Journey {
    static final String SERVER = "web";

    final Story story = new Story();
    final OperationTable.Row row;
    private final List<ServerAction.Step> steps = new ArrayList<>();
    private final String requestId;
    private final Instant askedAt;
    private String task;

    Journey(Operation operation) {
        row = OperationTable.of(operation);
        requestId = Story.requestId(SERVER, operation);
        IntStream.range(0, row.hops().size()).forEach(hop -> story.probes(receiver(hop), Outcome.ANSWERED));
        askedAt = story.pass(5).now;
        task = row.setsTask() ? row.accepted().get(0) : null;
        show();
    }

    ServiceId receiver(int hop) {
        if (!row.hops().get(hop).onCompute()) {
            return Story.CONDUCTOR;
        }
        return row.roams() ? ServiceId.compute("other-" + hop) : Story.COMPUTE;
    }

    private String handler(int hop) {
        var handlers = row.hops().get(hop).handlers();
        return handlers.isEmpty() ? "schedule_instances" : handlers.get(0);
    }

    private Journey show() {
        String state = switch (row.operation()) {
            case UNSHELVE -> "shelved_offloaded";
            case CONFIRM_RESIZE, REVERT_RESIZE -> "resized";
            default -> "active";
        };
        story.shows(
                SERVER,
                state,
                task,
                Story.COMPUTE.place(),
                new ServerAction(row.action(), requestId, "project", askedAt, List.copyOf(steps)));
        return this;
    }

    /** Every earlier hop has done its part, and this one has been sent the request. */
    Journey castTo(int hop) {
        if (hop > 0) {
            begunAt(hop - 1);
        }
        row.hops().get(hop).casts().stream()
                .limit(1)
                .forEach(method -> story.event(story.castOf(SERVER, row.operation(), receiver(hop), method, 0)));
        return hop > 0 ? returned(hop - 1) : this;
    }

    Journey receivedAt(int hop) {
        castTo(hop);
        boolean onCompute = receiver(hop).isCompute();
        steps.add(new ServerAction.Step(handler(hop), onCompute ? receiver(hop).place() : "controller", false));
        if (onCompute) {
            story.event(new Event.Receipt(
                    story.next(), Event.ServerRef.of(SERVER), requestId, handler(hop), receiver(hop), "worker-" + hop));
        }
        return show();
    }

    /** And it has set each of its tasks. */
    Journey begunAt(int hop) {
        receivedAt(hop);
        for (String next : row.hops().get(hop).working()) {
            story.event(story.updateOf(
                    SERVER,
                    requestId,
                    row.operation() == Operation.UNSHELVE ? "shelved_offloaded" : "active",
                    next,
                    task));
            task = next;
        }
        return show();
    }

    Journey returned(int hop) {
        var step = steps.get(hop);
        steps.set(hop, new ServerAction.Step(step.name(), step.host(), true));
        if (receiver(hop).isCompute()) {
            story.event(new Event.Finish(
                    story.next(), Event.ServerRef.of(SERVER), requestId, step.name(), "worker-" + hop, false));
        }
        return show();
    }

    Journey finished() {
        int last = row.hops().size() - 1;
        begunAt(last).returned(last);
        story.event(story.updateOf(SERVER, requestId, "active", null, task));
        task = null;
        return show();
    }

    /** Nova calls it down, and nothing reads its queue. */
    Story dies(ServiceId compute) {
        return story.probes(compute, Outcome.NO_CONSUMER)
                .pass(55)
                .nova(compute, false)
                .pass(5);
    }

    List<Finding> findings() {
        return story.changes.stream()
                .map(FindingChange::finding)
                .filter(finding -> finding.subject().type() == Subject.Type.SERVER)
                .toList();
    }
}
