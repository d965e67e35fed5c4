package org.tiercel.web;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Layer;
import org.tiercel.core.Words;

/**
 * Every host's layers, small enough for one answer.
 *
 * @param layers their names, lowest first
 */
record HostMap(
        List<String> layers,
        List<Host> items,
        List<Layer> shared,
        @Nullable String next) {
    private static final List<String> LOWEST = List.of(Layer.HOST, Layer.SPY, "libvirt");

    /** @param layers a letter for each of the map's layers: the first of its state, or a dash */
    record Host(String host, Layer.State state, String layers, boolean silenced) {}

    static HostMap of(Collection<Layer> all, Set<String> silenced) {
        var hosts = new TreeMap<String, Map<String, Layer.State>>();
        var names = new TreeSet<String>(
                Comparator.comparing((String name) -> LOWEST.contains(name) ? LOWEST.indexOf(name) : LOWEST.size())
                        .thenComparing(Comparator.naturalOrder()));
        var shared = new ArrayList<Layer>();
        for (Layer layer : all) {
            if (layer.host() == null) {
                shared.add(layer);
            } else {
                names.add(layer.name());
                hosts.computeIfAbsent(layer.host(), host -> new HashMap<>())
                        .merge(layer.name(), layer.state(), (one, other) -> one.compareTo(other) > 0 ? one : other);
            }
        }
        shared.sort(Comparator.comparing(Layer::id));
        var items = new ArrayList<Host>();
        hosts.forEach((host, states) -> items.add(new Host(
                host,
                Collections.max(states.values()),
                names.stream().map(name -> letter(states.get(name))).collect(Collectors.joining()),
                silenced.contains(host))));
        return new HostMap(List.copyOf(names), items, shared, null);
    }

    private static String letter(Layer.@Nullable State state) {
        return state == null ? "-" : Words.of(state).substring(0, 1);
    }
}
