package org.tiercel.app.client;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.Exit;
import org.tiercel.app.client.ClientError.Why;
import org.tiercel.core.Layer;
import org.tiercel.core.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "layers",
        mixinStandardHelpOptions = true,
        description = "Show each host's layers, troubled hosts first.",
        footer = "%nExits with 1 if a layer is suspect or down.")
public final class LayersCommand extends ClientCommand {
    private static final int MOST_HEALTHY = 20;

    @Option(names = "--host", paramLabel = "HOST", description = "Only this host, with the detail of each layer.")
    private @Nullable String host;

    @Option(names = "--all", description = "List every healthy host, not only the first " + MOST_HEALTHY + ".")
    private boolean all;

    @Override
    int run(ApiClient api) throws ClientError, InterruptedException {
        List<Layer> layers = host == null ? api.layers(Map.of()) : layersOf(api, host);
        List<Layer> troubled = troubled(layers);
        var grid = new LayerGrid(layers);
        if (json) {
            printJsonList(layers);
            return troubled.isEmpty() ? Exit.SUCCESS : Exit.PROBLEMS;
        }
        if (host != null) {
            details(Table.headed("LAYER", "STATE", "FOR", "DETAIL"), grid.onHosts(), Layer::name)
                    .print(out());
        } else {
            print(grid);
        }
        if (troubled.isEmpty()) {
            return Exit.SUCCESS;
        }
        suggest("findings", "see what is wrong");
        return Exit.PROBLEMS;
    }

    private static List<Layer> layersOf(ApiClient api, String host) throws ClientError, InterruptedException {
        List<Layer> layers = api.layers(Map.of("host", host));
        if (layers.isEmpty()) {
            throw new ClientError(
                    Why.NOT_FOUND,
                    "there is no host '" + Words.shorten(host, 80) + "'."
                            + Phrases.hint(host, new LayerGrid(api.layers(Map.of())).hostNames()));
        }
        return layers;
    }

    private void print(LayerGrid grid) {
        if (grid.hostNames().isEmpty()) {
            say("No host has been seen yet.");
        } else {
            grid.table(all ? Long.MAX_VALUE : MOST_HEALTHY).print(out());
        }
        if (!all && grid.healthyHosts() > MOST_HEALTHY) {
            say("and " + Words.count(grid.healthyHosts() - MOST_HEALTHY, "more host") + " with every layer up");
            suggest("layers --all", "list every host");
        }
        details(Table.indented(), troubled(grid.onHosts()), Phrases::named).printSection(out(), "Troubled");
        details(Table.indented(), grid.shared(), Layer::id).printSection(out(), "Shared services");
    }

    private static List<Layer> troubled(List<Layer> layers) {
        return layers.stream().filter(layer -> layer.state() != Layer.State.UP).toList();
    }

    private static Table details(Table table, List<Layer> layers, Function<Layer, String> name) {
        Instant now = Instant.now();
        layers.forEach(layer ->
                table.row(name.apply(layer), Words.of(layer.state()), Phrases.age(layer.since(), now), layer.detail()));
        return table;
    }
}
