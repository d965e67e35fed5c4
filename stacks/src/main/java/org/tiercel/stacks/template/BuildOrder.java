package org.tiercel.stacks.template;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.tiercel.core.BadInput;

/** Puts each resource after those that it waits for. */
final class BuildOrder {
    private BuildOrder() {}

    static List<Part> of(Collection<Part> parts) throws BadInput {
        var waiting = new LinkedHashMap<String, Part>();
        parts.forEach(
                part -> waiting.put(part.name(), part.alsoAfter(part.uses()).alsoAfter(implied(part, parts))));
        var ordered = new ArrayList<Part>();
        while (!waiting.isEmpty()) {
            var next = waiting.values().stream()
                    .filter(part -> part.after().stream().noneMatch(waiting::containsKey))
                    .toList();
            if (next.isEmpty()) {
                List<String> circle = Circle.from(
                        waiting.keySet().iterator().next(),
                        name -> requireNonNull(waiting.get(name)).after().stream()
                                .filter(waiting::containsKey)
                                .findFirst()
                                .orElseThrow());
                throw new BadInput(requireNonNull(waiting.get(circle.get(0))).where()
                        + ": these resources wait for each other: " + String.join(" → ", circle) + ".");
            }
            ordered.addAll(next);
            next.forEach(part -> waiting.remove(part.name()));
        }
        return ordered;
    }

    /** What Neutron needs, and a template seldom says: a subnet before its network's ports, a route before a floating IP. */
    private static List<String> implied(Part part, Collection<Part> all) {
        Set<String> uses = part.uses();
        Predicate<Part> first = switch (part.kind()) {
            case PORT, SERVER ->
                other -> other.kind() == Kind.SUBNET
                        && !Collections.disjoint(
                                Deferred.references(other.properties().path("network_id")), uses);
            case FLOATING_IP, FLOATING_IP_ASSOCIATION -> other -> other.kind() == Kind.ROUTER_INTERFACE;
            default -> other -> false;
        };
        return all.stream().filter(first).map(Part::name).toList();
    }
}
