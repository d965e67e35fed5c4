package org.tiercel.stacks.template;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One resource of a template.
 *
 * @param after the resources that must be ready first, those that it {@link #uses} included
 * @param retain whether it stays in the cloud when it leaves the stack
 * @param where its file and line
 */
public record Part(
        String name,
        String type,
        Kind kind,
        ObjectNode properties,
        List<Component> components,
        Set<String> after,
        boolean retain,
        String where) {
    /** The resources whose ids or attributes it is made with. */
    public Set<String> uses() {
        return Stream.concat(
                        Stream.of(properties),
                        components.stream().flatMap(component -> Stream.of(component.start(), component.env())))
                .flatMap(value -> Deferred.references(value).stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** With only what can be given to one that stands. What it was made from, such as its image, may be gone. */
    public Part changeable() {
        return new Part(
                name, type, kind, properties.deepCopy().retain(kind.changeable()), List.of(), after, retain, where);
    }

    /** Whether it is an entry of an instance's {@code Volumes}, which the template cannot retain by itself. */
    public boolean isImplied() {
        return name.contains(":");
    }

    /** Heat gives a server of Amazon's type no tags, so Tiercel cannot find one that Heat has made. */
    public boolean isAmazons() {
        return type.startsWith("AWS::");
    }

    Part alsoAfter(Collection<String> more) {
        var all = new TreeSet<>(after);
        all.addAll(more);
        return new Part(name, type, kind, properties, components, all, retain, where);
    }
}
