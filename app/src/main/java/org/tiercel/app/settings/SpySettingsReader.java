package org.tiercel.app.settings;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.bus.spy.Pass;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.openstack.yaml.TextFile;
import org.tiercel.openstack.yaml.YamlTree;
import org.tiercel.spy.SpyOptions;
import org.tiercel.spy.caps.CapOptions;
import org.tiercel.spy.log.LogOptions;
import org.tiercel.spy.probe.PeerAddress;
import org.tiercel.spy.watch.WatchOptions;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;

/** Reads a spy's settings strictly, and reports all that is wrong with them at once. */
public final class SpySettingsReader {
    private static final int PORT = 9475;

    private final SpyArguments arguments;
    private final Problems problems;
    private final @Nullable Node document;
    private final Section root;
    private final Path baseDir;

    private SpySettingsReader(SpyArguments arguments) throws BadInput {
        this.arguments = arguments;
        Path file = arguments.config();
        String name = file == null ? "The command" : Words.printable(file.toString());
        problems = new Problems(name);
        document =
                file == null ? null : YamlTree.parse(name, TextFile.read(file)).orElse(null);
        root = new Section("", document, problems);
        baseDir = file == null
                ? Path.of("")
                : requireNonNull(file.toAbsolutePath().getParent());
    }

    public static SpySettings read(SpyArguments arguments) throws BadInput {
        return new SpySettingsReader(arguments).settings();
    }

    private SpySettings settings() throws BadInput {
        Optional<String> named = root.value("host", SpyValues::host);
        Optional<Path> pass = root.value("pass", this::path);
        Optional<String> enrolled = pass.flatMap(this::hostIn);
        if (named.isPresent() && enrolled.isPresent() && !named.equals(enrolled)) {
            root.problem("host", "is %s, but the pass is for %s. Remove it.".formatted(named.get(), enrolled.get()));
        }
        Optional<Path> dataDir = root.value("data-dir", this::folder);
        InetSocketAddress listen = root.value("listen", SpyValues::listen)
                .orElse(SpyValues.listen(pass.isPresent() ? "0.0.0.0:" + PORT : "127.0.0.1:0"));
        List<String> advertise = root.values("advertise", SpyValues::advertised);
        if (advertise.size() > PeerAddress.MOST) {
            root.problem("advertise", "has more than " + PeerAddress.MOST + " addresses.");
        }
        Duration every = root.value("heartbeat-every", SpyValues::heartbeat).orElse(Duration.ofSeconds(1));
        boolean discover = root.value("discover", Values::flag).orElse(true);
        Section log = root.section("log");
        var logOptions = new LogOptions(
                log.value("mode", SpyValues::mode).orElse(LogOptions.DEFAULT.mode()),
                log.value("max-size", SpyValues::logSize).orElse(LogOptions.DEFAULT.maxSize()));
        Map<String, WatchOptions.Watch> watches = watches();
        Map<String, WatchOptions.Restart> restarts = restarts();
        boolean endGuests = root.value("end-guests", Values::flag).orElse(false);
        CapOptions caps = caps();
        root.refuseUnknownKeys();
        problems.throwIfAny();

        watches.putAll(watchArguments());
        String host = host(named, enrolled);
        Path data = dataDir.orElseGet(() -> stateDir().resolve("spy").resolve(host));
        var watch = new WatchOptions(
                host, discover, List.copyOf(watches.values()), restarts, endGuests, data.resolve("watch"));
        return new SpySettings(
                new SpyOptions(watch, caps, data, logOptions, every, listen, advertise), pass.orElse(null));
    }

    private CapOptions caps() {
        var means = root.value("cap-guests", SpySettingsReader::means).orElse(CapOptions.Means.OFF);
        List<String> virsh = command(root, "virsh", "[docker, exec, nova_libvirt, virsh]");
        if (!virsh.isEmpty() && means != CapOptions.Means.LIBVIRT) {
            root.problem("virsh", "is used only with cap-guests: libvirt.");
        }
        return new CapOptions(means, virsh.isEmpty() ? CapOptions.OFF.virsh() : virsh);
    }

    private static CapOptions.Means means(String text) throws BadInput {
        return YamlTree.flag(text).equals(Optional.of(false))
                ? CapOptions.Means.OFF
                : Values.constant(text, CapOptions.Means.class);
    }

    private Optional<String> hostIn(Path pass) {
        try {
            return Optional.of(Pass.read(pass).key().host());
        } catch (BadInput e) {
            root.problem("pass", "cannot be used: " + e.getMessage());
            return Optional.empty();
        }
    }

    private String host(Optional<String> named, Optional<String> enrolled) throws BadInput {
        String given = arguments.host();
        if (given == null) {
            Optional<String> set = enrolled.or(() -> named);
            return set.isPresent()
                    ? set.get()
                    : argument("This machine's name", arguments.defaultHost().get(), SpyValues::host);
        }
        argument("--host", given, SpyValues::host);
        if (enrolled.isPresent() && !enrolled.get().equals(given)) {
            throw new BadInput("--host is %s, but the pass is for %s. Leave it out.".formatted(given, enrolled.get()));
        }
        return given;
    }

    private Map<String, WatchOptions.Watch> watches() {
        Section all = root.section("watch");
        var watches = new LinkedHashMap<String, WatchOptions.Watch>();
        layersIn("watch").forEach((layer, node) -> {
            Section watch = all.section(layer);
            boolean wellFormed = node instanceof MappingNode || YamlTree.isEmpty(node);
            if (wellFormed
                    && Stream.of("text", "pattern", "pid-file")
                                    .filter(watch::has)
                                    .count()
                            != 1) {
                all.problem(layer, "must have exactly one of text, pattern and pid-file.");
            }
            watches.put(
                    layer,
                    new WatchOptions.Watch(
                            layer,
                            watch.value("text", text -> text).orElse(null),
                            watch.value("pattern", SpyValues::pattern).orElse(null),
                            watch.value("pid-file", this::path).orElse(null)));
        });
        return watches;
    }

    private Map<String, WatchOptions.Watch> watchArguments() throws BadInput {
        var watches = new LinkedHashMap<String, WatchOptions.Watch>();
        for (String given : arguments.watches()) {
            String[] parts = given.split("=", 2);
            if (parts.length < 2 || parts[1].isBlank()) {
                throw new BadInput("--watch must be a layer and text from its command line, as in libvirt=libvirtd.");
            }
            String layer = argument("--watch", parts[0].strip(), SpyValues::layer);
            if (watches.put(layer, new WatchOptions.Watch(layer, parts[1], null, null)) != null) {
                throw new BadInput("--watch names the layer " + layer + " twice.");
            }
        }
        return watches;
    }

    private Map<String, WatchOptions.Restart> restarts() {
        Section all = root.section("restart");
        var restarts = new LinkedHashMap<String, WatchOptions.Restart>();
        layersIn("restart").forEach((layer, node) -> {
            if (!(node instanceof ScalarNode)) {
                restarts.put(layer, new WatchOptions.Restart(command(all.section(layer))));
            } else if (all.value(layer, SpySettingsReader::allowed).orElse(false)) {
                restarts.put(layer, new WatchOptions.Restart(List.of()));
            }
        });
        return restarts;
    }

    private static boolean allowed(String text) throws BadInput {
        return YamlTree.flag(text)
                .orElseThrow(() -> new BadInput("must be true, false, or {command: [program, argument]}."));
    }

    private List<String> command(Section restart) {
        restart.require("command", "Give one, or write true to restart the layer by its unit or container.");
        return command(restart, "command", "[systemctl, restart, libvirtd]");
    }

    private List<String> command(Section section, String key, String example) {
        var command = new ArrayList<>(section.values(key, text -> text));
        if (command.size() == 1 && command.get(0).contains(" ") && !new File(command.get(0)).exists()) {
            section.problem(key, "runs without a shell. List its words, as in " + example + ".");
        } else if (!command.isEmpty() && command.get(0).contains("/")) {
            try {
                command.set(0, path(command.get(0)).toString());
            } catch (BadInput e) {
                section.problem(key, e.getMessage());
            }
        }
        return List.copyOf(command);
    }

    /** The entries of a mapping whose keys are layers. */
    private Map<String, Node> layersIn(String key) {
        var layers = new LinkedHashMap<String, Node>();
        entries(document)
                .filter(entry -> YamlTree.key(entry).equalsIgnoreCase(key))
                .limit(1)
                .flatMap(entry -> entries(entry.getValueNode()))
                .forEach(entry -> {
                    try {
                        layers.putIfAbsent(YamlTree.key(entry).toLowerCase(Locale.ROOT), entry.getValueNode());
                        SpyValues.layer(YamlTree.key(entry));
                    } catch (BadInput e) {
                        problems.add(YamlTree.line(entry.getKeyNode()), key + " " + e.getMessage());
                    }
                });
        return layers;
    }

    private static Stream<NodeTuple> entries(@Nullable Node node) {
        return node instanceof MappingNode mapping ? YamlTree.entries(mapping).stream() : Stream.empty();
    }

    private Path path(String text) throws BadInput {
        return Values.path(text, baseDir);
    }

    private Path folder(String text) throws BadInput {
        Path path = path(text);
        if (Files.exists(path) && !Files.isDirectory(path)) {
            throw new BadInput("is " + path + ", which is not a folder.");
        }
        return path;
    }

    /** As systemd, the XDG rules and the file system's standard have it, in that order. */
    private Path stateDir() {
        Path home = variable("HOME").orElse(Path.of(System.getProperty("user.home", "")));
        return variable("STATE_DIRECTORY")
                .or(() -> variable("XDG_STATE_HOME").map(state -> state.resolve("tiercel")))
                .orElse(
                        "root".equals(System.getProperty("user.name"))
                                ? Path.of("/var/lib/tiercel-spy")
                                : home.resolve(".local/state/tiercel").toAbsolutePath());
    }

    private Optional<Path> variable(String name) {
        return Optional.ofNullable(arguments.environment().get(name))
                .map(paths -> Path.of(paths.split(":", 2)[0]))
                .filter(Path::isAbsolute);
    }

    private static <T> T argument(String name, String text, Section.Parser<T> parser) throws BadInput {
        try {
            return parser.parse(text);
        } catch (BadInput e) {
            throw new BadInput(name + " " + e.getMessage());
        }
    }
}
