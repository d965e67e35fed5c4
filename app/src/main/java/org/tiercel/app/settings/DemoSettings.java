package org.tiercel.app.settings;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import org.tiercel.core.HostPort;
import org.tiercel.core.Words;
import org.tiercel.openstack.yaml.TextFile;
import org.tiercel.openstack.yaml.YamlTree;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;

/** The demo's own settings, with those from the user's file that are not about the cloud. */
public final class DemoSettings {
    private static final Set<String> OPEN = Set.of("http", "webhooks", "kafka", "zookeeper");

    private DemoSettings() {}

    /** @param port replaces the one in {@code http.listen} */
    public static Settings read(String own, @Nullable Path file, @Nullable Integer port) throws BadInput {
        String name = file == null ? "the demo" : Words.printable(file.toString());
        MappingNode root = mapping(own);
        Node given =
                file == null ? null : YamlTree.parse(name, TextFile.read(file)).orElse(null);
        if (given instanceof MappingNode sections) {
            for (NodeTuple section : YamlTree.entries(sections)) {
                if (!OPEN.contains(YamlTree.key(section).toLowerCase(Locale.ROOT))) {
                    throw new BadInput(
                            "%s, line %d: the demo takes only http, webhooks, kafka and zookeeper. Remove this setting."
                                    .formatted(name, YamlTree.line(section.getKeyNode())));
                }
                root.getValue().add(section);
            }
        } else if (given != null && !YamlTree.isEmpty(given)) {
            throw new BadInput(name + " must hold `key: value` lines, with a space after each colon.");
        }
        Path folder = file == null ? Path.of("") : file.toAbsolutePath().resolveSibling("");
        Settings settings = SettingsReader.parse(name, root, folder);
        if (port == null) {
            return settings;
        }
        MappingNode http = remove(root, "http") instanceof MappingNode found ? found : mapping("{}");
        remove(http, "listen");
        String listen = HostPort.of(settings.listen().getHostString(), port);
        http.getValue().addAll(mapping("listen: '" + listen + "'").getValue());
        root.getValue().add(new NodeTuple(mapping("http:").getValue().get(0).getKeyNode(), http));
        return SettingsReader.parse(name, root, folder);
    }

    private static @Nullable Node remove(MappingNode mapping, String key) {
        Optional<NodeTuple> entry = mapping.getValue().stream()
                .filter(one -> YamlTree.key(one).equalsIgnoreCase(key))
                .findFirst();
        entry.ifPresent(mapping.getValue()::remove);
        return entry.map(NodeTuple::getValueNode).orElse(null);
    }

    private static MappingNode mapping(String yaml) throws BadInput {
        return (MappingNode) YamlTree.parse("the demo", yaml).orElseThrow();
    }
}
