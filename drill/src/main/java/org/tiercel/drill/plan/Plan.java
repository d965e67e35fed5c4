package org.tiercel.drill.plan;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.tiercel.core.Ids;
import org.tiercel.core.Words;
import org.tiercel.drill.wire.Place;

/**
 * One fault at one message of one request.
 *
 * @param seconds until the fault is undone
 */
public record Plan(Request request, Fault fault, long seconds, Place place, String receiver) {
    public static final Duration LONGEST = Duration.ofHours(1);

    /** One for each place and fault, and each time that the specification gives that fault. */
    public static List<Plan> all(Graph graph, Map<Fault, List<Duration>> specification) {
        var plans = new ArrayList<Plan>();
        for (Graph.Edge edge : graph.edges()) {
            specification.forEach((fault, times) -> times.stream()
                    .filter(time -> fault.fits(edge.place(), edge.receiver()))
                    .map(time -> new Plan(graph.request(), fault, time.toSeconds(), edge.place(), edge.receiver()))
                    .forEach(plans::add));
        }
        return plans.stream().distinct().toList();
    }

    /** The same for the same plan, on any cloud. */
    public String id() {
        return Ids.of(
                Words.of(request) + "-" + Words.of(fault),
                seconds,
                place.sender(),
                place.via(),
                place.kind(),
                place.label(),
                place.nth());
    }

    /** The role of what fails. */
    public String victim() {
        return fault == Fault.HUNG_HYPERVISOR
                ? "hypervisor"
                : switch (fault.party) {
                    case SENDER -> place.sender();
                    case RECEIVER -> receiver;
                    case BROKER -> place.via();
                };
    }

    public String describe() {
        return "%s: %s%s at %s → %s, %s"
                .formatted(
                        Words.of(request),
                        Words.of(fault),
                        seconds == 0 ? "" : " for " + seconds + " s",
                        place.sender(),
                        receiver,
                        place.describe());
    }

    /** Why a plan that a person has written cannot be run. */
    public Optional<String> flaw() {
        if (seconds < 0 || seconds > LONGEST.toSeconds()) {
            return Optional.of("seconds must be from 0 to " + LONGEST.toSeconds());
        }
        if (place.nth() < 1) {
            return Optional.of("place.nth must be 1 or more");
        }
        return fault.fits(place, receiver)
                ? Optional.empty()
                : Optional.of(Words.of(fault) + " cannot befall this message");
    }
}
