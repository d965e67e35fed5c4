package org.tiercel.stacks.template;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Who provides what. A component's id is its server's name, a dot, and its own. */
public final class SoftwareGraph {
    private final Map<String, Component> components = new TreeMap<>();
    private final Map<String, List<String>> providers = new HashMap<>();

    public SoftwareGraph(List<Part> parts) {
        parts.forEach(part -> part.components()
                .forEach(component -> components.put(part.name() + "." + component.name(), component)));
        components.forEach((id, component) -> component
                .provides()
                .forEach(value -> providers
                        .computeIfAbsent(value, unused -> new ArrayList<>())
                        .add(id)));
    }

    public Map<String, Component> components() {
        return components;
    }

    public static String serverOf(String id) {
        return id.substring(0, id.lastIndexOf('.'));
    }

    public List<String> providers(String value) {
        return providers.getOrDefault(value, List.of());
    }

    /** How many providers it waits for. */
    public int count(Component component, String value) {
        int count = requireNonNull(component.needs().get(value));
        return count == Component.ALL ? providers(value).size() : count;
    }

    /** Whether these providers are enough for all its needs. */
    public boolean canHave(Component component, Predicate<String> provides) {
        return component.needs().keySet().stream()
                .allMatch(value -> providers(value).stream().filter(provides).count() >= count(component, value));
    }
}
