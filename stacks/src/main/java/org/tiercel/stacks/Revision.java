package org.tiercel.stacks;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.tiercel.stacks.placement.Seat;
import org.tiercel.stacks.template.Part;
import org.tiercel.stacks.template.Template;

/**
 * The target state of one stack.
 *
 * @param marks names this making of each resource; one that is replaced gets a new mark
 * @param seats of those resources that have constraints
 * @param retained the marks of earlier revisions whose resources stay in the cloud when they leave the stack
 */
record Revision(
        String stack,
        int number,
        Instant at,
        Aim aim,
        Template template,
        Map<String, String> marks,
        Map<String, Seat> seats,
        Set<String> retained) {
    enum Aim {
        UP,
        DOWN,
        BY_HEAT
    }

    static Revision none(String stack) {
        return new Revision(stack, 0, Instant.EPOCH, Aim.DOWN, Template.EMPTY, Map.of(), Map.of(), Set.of());
    }

    String mark(String resource) {
        return requireNonNull(marks.get(resource));
    }

    Set<String> marks(Set<String> resources) {
        return resources.stream().map(this::mark).collect(Collectors.toSet());
    }

    /** The one that follows it, with no seats yet. */
    Revision next(Instant now, Aim nextAim, Template nextTemplate, Map<String, String> nextMarks, List<Made> made) {
        var kept =
                made.stream().map(Made::mark).filter(retained::contains).collect(Collectors.toCollection(TreeSet::new));
        template.parts().stream()
                .filter(part -> part.retain() || aim == Aim.BY_HEAT || staysWithWhatItJoins(part, nextMarks))
                .forEach(part -> kept.add(mark(part.name())));
        kept.removeAll(Set.copyOf(nextMarks.values()));
        return new Revision(stack, number + 1, now, nextAim, nextTemplate, nextMarks, Map.of(), kept);
    }

    private boolean staysWithWhatItJoins(Part link, Map<String, String> nextMarks) {
        return link.isImplied()
                && link.uses().stream()
                        .allMatch(name -> !nextMarks.containsKey(name)
                                && part(name).orElseThrow().retain());
    }

    /** The same, but nothing of these is deleted. */
    Revision sparing(List<Made> made) {
        var kept = new TreeSet<>(retained);
        made.stream().map(Made::mark).filter(mark -> !marks.containsValue(mark)).forEach(kept::add);
        return new Revision(stack, number, at, aim, template, marks, seats, kept);
    }

    Revision numbered(int other) {
        return new Revision(stack, other, at, aim, template, marks, seats, retained);
    }

    Revision seated(Map<String, Seat> places) {
        return new Revision(stack, number, at, aim, template, marks, places, retained);
    }

    Optional<Part> part(String name) {
        return template.parts().stream()
                .filter(part -> part.name().equals(name))
                .findAny();
    }
}
