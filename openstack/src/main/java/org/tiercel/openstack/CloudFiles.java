package org.tiercel.openstack;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.openstack.yaml.TextFile;
import org.tiercel.openstack.yaml.YamlTree;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;

/** Finds clouds.yaml and its siblings where openstacksdk looks for them. Of each kind, only the first counts. */
final class CloudFiles {
    /** One cloud's part of a file. */
    record Entry(String file, Node node) {}

    private final Map<String, String> environment;
    private final List<Path> folders;

    CloudFiles(Map<String, String> environment, List<Path> folders) {
        this.environment = environment;
        this.folders = folders;
    }

    static List<Path> searchPath(Map<String, String> environment) {
        var folders = new LinkedHashSet<Path>();
        folders.add(Path.of("").toAbsolutePath());
        if (environment.containsKey("XDG_CONFIG_HOME")) {
            folders.add(Path.of(environment.get("XDG_CONFIG_HOME"), "openstack"));
        }
        folders.add(Path.of(environment.getOrDefault("SNAP_REAL_HOME", home(environment)), ".config", "openstack"));
        environment
                .getOrDefault("XDG_CONFIG_DIRS", "/etc/xdg")
                .replace(':', '\n')
                .lines()
                .forEach(folder -> folders.add(Path.of(folder, "openstack")));
        folders.add(Path.of("/etc/openstack"));
        return List.copyOf(folders);
    }

    /** Expands a leading {@code ~}. */
    static Path path(String text, Map<String, String> environment) throws BadInput {
        if (text.indexOf(0) >= 0) {
            throw new BadInput(Words.printable(text) + " is not a path.");
        }
        return text.startsWith("~/") ? Path.of(home(environment), text.substring(2)) : Path.of(text);
    }

    private static String home(Map<String, String> environment) {
        return environment.getOrDefault("HOME", System.getProperty("user.home", ""));
    }

    Map<String, Entry> clouds() throws BadInput {
        return read(find("clouds", "OS_CLIENT_CONFIG_FILE"), "clouds");
    }

    Map<String, Entry> secrets() throws BadInput {
        return read(find("secure", "OS_CLIENT_SECURE_FILE"), "clouds");
    }

    Map<String, Entry> profiles() throws BadInput {
        return read(search("clouds-public"), "public-clouds");
    }

    /** A sentence for whoever named a cloud that is not there. */
    String whereLooked() throws BadInput {
        return Words.printable(find("clouds", "OS_CLIENT_CONFIG_FILE")
                .map(file -> file + " has no entry under `clouds:`.")
                .orElseGet(() -> "No readable clouds.yaml is in "
                        + folders.stream().map(Path::toString).collect(Collectors.joining(", ")) + "."));
    }

    private Optional<Path> find(String stem, String variable) throws BadInput {
        String named = environment.get(variable);
        if (named == null) {
            return search(stem);
        }
        Path file = path(named, environment);
        // The openstack client would search on, and might come upon another cloud of the same name.
        if (!Files.exists(file)) {
            throw new BadInput(variable + " names " + Words.printable(named) + ", which does not exist.");
        }
        return Optional.of(file);
    }

    private Optional<Path> search(String stem) {
        return folders.stream()
                .flatMap(folder -> Stream.of(".yaml", ".yml", ".json").map(suffix -> folder.resolve(stem + suffix)))
                .filter(Files::isReadable)
                .findFirst();
    }

    private static Map<String, Entry> read(Optional<Path> file, String section) throws BadInput {
        var clouds = new LinkedHashMap<String, Entry>();
        if (file.isEmpty()) {
            return clouds;
        }
        String name = Words.printable(file.get().toString());
        Optional<Node> root = YamlTree.parse(name, TextFile.read(file.get()));
        if (root.isEmpty()) {
            return clouds;
        }
        if (!(root.get() instanceof MappingNode top)) {
            throw new BadInput(name + " should start with `" + section + ":`.");
        }
        for (NodeTuple entry : YamlTree.entries(top)) {
            if (YamlTree.key(entry).equalsIgnoreCase(section) && entry.getValueNode() instanceof MappingNode all) {
                YamlTree.entries(all)
                        .forEach(cloud -> clouds.put(YamlTree.key(cloud), new Entry(name, cloud.getValueNode())));
            }
        }
        return clouds;
    }
}
