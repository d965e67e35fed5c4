package org.tiercel.rules;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.RequestTrace.Span;
import org.tiercel.core.ServiceId;

/** Which service had a request when. A span begins each time that the request's owner or step changes. */
final class Spans {
    private final List<Span> spans = new ArrayList<>();

    private Spans() {}

    static List<Span> of(Request request, @Nullable Instant endedAt) {
        var way = new Spans();
        way.reach("nova-api", request.row().firstStep(), request.startedAt());
        var marks = request.marks();
        for (int known = 1; known <= marks.size(); known++) {
            var position = Position.of(new Request(request.operation(), request.id(), marks.subList(0, known)));
            ServiceId owner = position.owner();
            if (owner != null || position.phase() == Position.Phase.SCHEDULING) {
                way.reach(
                        owner == null ? ServiceId.CONDUCTOR : owner.label(),
                        position.step(),
                        marks.get(known - 1).at());
            }
        }
        return way.until(endedAt);
    }

    static List<Span> of(VolumeRequest request, @Nullable Instant endedAt) {
        var way = new Spans();
        var steps = request.steps();
        way.reach(
                request.row().isOfCompute() ? "nova-api" : "cinder-api",
                "accepted",
                request.first().at());
        for (int known = 1; known <= steps.size(); known++) {
            var soFar = new VolumeRequest(steps.subList(0, known));
            ServiceId owner = soFar.owner();
            if (owner != null) {
                way.reach(
                        owner.label(),
                        soFar.position().name(),
                        steps.get(known - 1).at());
            }
        }
        return way.until(endedAt);
    }

    private void reach(String service, String step, Instant at) {
        Instant from = at;
        if (!spans.isEmpty()) {
            Span last = spans.get(spans.size() - 1);
            if (last.service().equals(service) && last.step().equals(step)) {
                return;
            }
            from = Patience.later(at, last.startedAt());
            until(from);
        }
        spans.add(new Span(service, step, from, null));
    }

    private List<Span> until(@Nullable Instant end) {
        if (end != null) {
            Span last = spans.remove(spans.size() - 1);
            spans.add(new Span(last.service(), last.step(), last.startedAt(), Patience.later(end, last.startedAt())));
        }
        return List.copyOf(spans);
    }
}
