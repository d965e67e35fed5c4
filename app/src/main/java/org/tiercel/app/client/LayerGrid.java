package org.tiercel.app.client;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Layer;
import org.tiercel.core.Words;

/** Layers arranged by host: the worst host first, and each host's layers from the bottom up. */
final class LayerGrid {
    private static final List<String> LOWEST = List.of(Layer.HOST, Layer.SPY);
    private static final Comparator<String> BOTTOM_UP = Comparator.<String>comparingInt(
                    name -> LOWEST.contains(name) ? LOWEST.indexOf(name) : LOWEST.size())
            .thenComparing(Comparator.naturalOrder());
    private static final Pattern NUMBER = Pattern.compile("\\d{1,9}");

    private record Host(String name, String sortKey, Layer.State worst, Map<String, Layer> layers) {}

    private final List<Host> hosts;
    private final List<Layer> shared;

    LayerGrid(List<Layer> layers) {
        var byHost = new HashMap<String, Map<String, Layer>>();
        for (Layer layer : layers) {
            if (layer.host() != null) {
                byHost.computeIfAbsent(layer.host(), unused -> new TreeMap<>(BOTTOM_UP))
                        .put(layer.name(), layer);
            }
        }
        hosts = byHost.entrySet().stream()
                .map(entry -> host(entry.getKey(), entry.getValue()))
                .sorted(Comparator.comparing(Host::worst)
                        .reversed()
                        .thenComparing(Host::sortKey)
                        .thenComparing(Host::name))
                .toList();
        shared = layers.stream().filter(layer -> layer.host() == null).toList();
    }

    private static Host host(String name, Map<String, Layer> layers) {
        // So that compute-2 comes before compute-10.
        String sortKey = NUMBER.matcher(name)
                .replaceAll(number -> "0".repeat(9 - number.group().length()) + number.group());
        return new Host(
                name,
                sortKey,
                Collections.max(layers.values().stream().map(Layer::state).toList()),
                layers);
    }

    List<String> hostNames() {
        return hosts.stream().map(Host::name).toList();
    }

    long healthyHosts() {
        return hosts.stream().filter(host -> host.worst() == Layer.State.UP).count();
    }

    /** A row for each host, and a column for each layer that any of them has. */
    Table table(long mostHealthy) {
        List<Host> shown = hosts.stream()
                .limit(hosts.size() - Math.max(0, healthyHosts() - mostHealthy))
                .toList();
        List<String> names = shown.stream()
                .flatMap(host -> host.layers().keySet().stream())
                .distinct()
                .sorted(BOTTOM_UP)
                .toList();
        var table = Table.headed(cells("NAME", names.stream().map(name -> name.toUpperCase(Locale.ROOT))));
        for (Host host : shown) {
            table.row(cells(
                    host.name(), names.stream().map(name -> cell(host.layers().get(name)))));
        }
        return table;
    }

    /** The layers of hosts, in the grid's order. */
    List<Layer> onHosts() {
        return hosts.stream().flatMap(host -> host.layers().values().stream()).toList();
    }

    List<Layer> shared() {
        return shared;
    }

    private static String[] cells(String first, Stream<String> rest) {
        return Stream.concat(Stream.of(first), rest).toArray(String[]::new);
    }

    private static String cell(@Nullable Layer layer) {
        if (layer == null) {
            return "-";
        }
        return layer.state() == Layer.State.UP
                ? Words.of(layer.state())
                : layer.state().name();
    }
}
