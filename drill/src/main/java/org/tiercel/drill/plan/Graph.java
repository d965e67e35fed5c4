package org.tiercel.drill.plan;

import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.tiercel.drill.wire.Flow;
import org.tiercel.drill.wire.Message;
import org.tiercel.drill.wire.Place;

/** Who sent what to whom during one request, in order. */
public record Graph(Request request, List<Edge> edges) {
    /** @param millis since the first message */
    public record Edge(Place place, String receiver, long millis) {}

    /** Leaves out a message that nobody received. */
    public static Graph of(Request request, Flow flow) {
        List<Message> messages = flow.messages();
        return new Graph(
                request,
                messages.stream()
                        .flatMap(message -> message.receiver().stream()
                                .map(receiver -> new Edge(
                                        message.place,
                                        flow.role(receiver),
                                        Duration.between(messages.get(0).sentAt, message.sentAt)
                                                .toMillis())))
                        .toList());
    }

    /** What only one of two runs sent was a cache being filled, or other work. */
    public Graph alsoIn(Graph other) {
        var places = other.edges.stream().map(Edge::place).collect(Collectors.toSet());
        return new Graph(
                request,
                edges.stream().filter(edge -> places.contains(edge.place())).toList());
    }
}
