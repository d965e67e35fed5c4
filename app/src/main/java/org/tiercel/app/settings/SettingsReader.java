package org.tiercel.app.settings;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import org.tiercel.core.HostPort;
import org.tiercel.core.Operation;
import org.tiercel.core.Words;
import org.tiercel.openstack.CloudConfig;
import org.tiercel.openstack.yaml.TextFile;
import org.tiercel.openstack.yaml.YamlTree;
import org.tiercel.oslo.TransportUrl;
import org.tiercel.rules.Learning;
import org.tiercel.rules.Limits;
import org.yaml.snakeyaml.nodes.Node;

/** Reads {@code tiercel.yaml} strictly, and reports all that is wrong with it at once. */
public final class SettingsReader {
    private static final Set<String> OPENSTACKS_TOPICS = Set.of("notifications", "versioned_notifications");

    /** Settings, and the cloud that they name. */
    public record WithCloud(Settings settings, CloudConfig cloud, CloudConfig ofStacks) {}

    private final Problems problems;
    private final Section root;
    private final Path baseDir;

    private SettingsReader(String name, String yaml, Path baseDir) throws BadInput {
        this(Words.printable(name), YamlTree.parse(Words.printable(name), yaml).orElse(null), baseDir);
    }

    private SettingsReader(String shown, @Nullable Node tree, Path baseDir) {
        this.problems = new Problems(shown);
        this.root = new Section("", tree, problems);
        this.baseDir = baseDir;
    }

    public static Settings read(Path file) throws BadInput {
        return parse(file.toString(), text(file), folder(file));
    }

    /**
     * @param name what errors call the text
     * @param baseDir what relative paths start from
     */
    public static Settings parse(String name, String yaml, Path baseDir) throws BadInput {
        var reader = new SettingsReader(name, yaml, baseDir);
        Settings settings = reader.settings();
        reader.problems.throwIfAny();
        return settings;
    }

    static Settings parse(String shown, Node tree, Path baseDir) throws BadInput {
        var reader = new SettingsReader(shown, tree, baseDir);
        Settings settings = reader.settings();
        reader.problems.throwIfAny();
        return settings;
    }

    /** Also loads the cloud's credentials, and lists what is wrong with them among the file's problems. */
    public static WithCloud readWithCloud(Path file, Map<String, String> environment) throws BadInput {
        var reader = new SettingsReader(file.toString(), text(file), folder(file));
        Settings settings = reader.settings();
        Optional<CloudConfig> cloud = Optional.empty();
        try {
            cloud = Optional.of(CloudConfig.loadBeside(folder(file), settings.cloud(), environment));
        } catch (BadInput e) {
            reader.problems.add(reader.root.line("cloud"), e.getMessage());
        }
        Optional<CloudConfig> ofStacks = cloud;
        try {
            if (settings.stacks().cloud() != null) {
                ofStacks = Optional.of(
                        CloudConfig.loadBeside(folder(file), settings.stacks().cloud(), environment));
            }
        } catch (BadInput e) {
            reader.problems.add(reader.root.line("stacks"), e.getMessage());
        }
        reader.problems.throwIfAny();
        return new WithCloud(settings, cloud.orElseThrow(), ofStacks.orElseThrow());
    }

    private static String text(Path file) throws BadInput {
        if (Files.notExists(file)) {
            throw new BadInput(Words.printable(file + " does not exist. To make one, copy tiercel.example.yaml and set"
                    + " cloud and bus.urls in it; or name another file with --config."));
        }
        return TextFile.read(file);
    }

    private static Path folder(Path file) {
        return requireNonNullElse(file.toAbsolutePath().getParent(), file);
    }

    private Settings settings() throws BadInput {
        Section repairs = root.section("repairs");
        var http = HttpSettings.read(root.section("http"), baseDir);
        Section kafka = root.section("kafka");
        Section zookeeper = root.section("zookeeper");
        var settings = new Settings(
                root.value("cloud", SettingsReader::cloudName).orElse(null),
                bus(root.section("bus")),
                api(root.section("api")),
                root.value("data-dir", this::dataDir)
                        .orElse(baseDir.resolve("data").toAbsolutePath().normalize()),
                http.listen(),
                http.access(),
                ExternalSettings.servers(kafka),
                zookeeper.value("connect", Addresses::zookeeper).orElse(null),
                new ExternalSettings(baseDir).read(kafka, zookeeper),
                detection(root.section("detection"), repairs.section("brake")),
                audit(root.section("audit")),
                RepairSettings.read(root, repairs, baseDir),
                WebhookSettings.read(root.sections("webhooks"), baseDir),
                stacks(root.section("stacks"), baseDir),
                SpotSettings.read(root.section("spot"), baseDir));
        root.refuseUnknownKeys();
        return settings;
    }

    private Settings.Bus bus(Section bus) {
        bus.require("urls", "Give Nova's transport_url, as in rabbit://user:password@host:5672/.");
        var seen = new HashSet<String>();
        List<String> urls = bus.values("urls", text -> busUrl(text, seen));
        String topic = bus.value("topic", Values::busName).orElse("tiercel");
        boolean others = OPENSTACKS_TOPICS.contains(topic);
        boolean shared = bus.value("shared-topic", Values::flag).orElse(others);
        if (others && !shared) {
            bus.problem(
                    "shared-topic",
                    "is false, but other services read the topic %s, and Tiercel would take their messages. Remove it."
                            .formatted(topic));
        }
        return new Settings.Bus(
                urls,
                topic,
                shared,
                bus.value("exchange", Values::busName).orElse("nova"),
                bus.value("cinder-exchange", Values::busName).orElse("openstack"),
                bus.value("quorum-queues", Values::flag).orElse(false),
                bus.value("ca-file", text -> Values.readableFile(text, baseDir)).orElse(null),
                bus.value("listen-only", Values::flag).orElse(false),
                bus.value("ping-every", Values::duration).orElse(ofSeconds(5)),
                bus.value("pings-per-second", Values::count).orElse(30));
    }

    /** Two URLs are one bus if they share a host and the virtual host, whoever logs in. */
    private static String busUrl(String text, Set<String> seen) throws BadInput {
        TransportUrl url;
        try {
            url = TransportUrl.parse(text);
        } catch (BadInput e) {
            throw new BadInput(e.getMessage().replaceFirst("^The transport URL ", ""));
        }
        List<String> places = url.hosts().stream()
                .map(host -> host.address().toLowerCase(Locale.ROOT) + "/" + url.virtualHost())
                .toList();
        if (places.stream().anyMatch(seen::contains)) {
            throw new BadInput("names the same broker and virtual host as an earlier URL. List each bus once.");
        }
        seen.addAll(places);
        return text;
    }

    private static Settings.Stacks stacks(Section stacks, Path baseDir) {
        Section gateway = stacks.section("gateway");
        var listen = gateway.value("listen", Addresses::listen).orElse(null);
        var url = gateway.value("url", Addresses::origin).orElse(null);
        var tls = HttpSettings.tls(gateway, baseDir);
        if (stacks.has("gateway")) {
            gateway.require("listen", "Give an address and a port, as in 0.0.0.0:9477.");
        }
        if (listen != null && listen.getPort() == 0) {
            gateway.problem("listen", "needs a fixed port, since guests keep it.");
        } else if (listen != null && url == null) {
            if (listen.getAddress().isAnyLocalAddress()) {
                gateway.require("url", "Say where guests reach it, as in http://192.0.2.10:9477.");
            }
            url = URI.create(
                    (tls == null ? "http://" : "https://") + HostPort.of(listen.getHostString(), listen.getPort()));
        } else if (url != null && tls != null && !"https".equals(url.getScheme())) {
            gateway.problem("url", "must begin with https://, since the gateway has tls.");
        }
        return new Settings.Stacks(
                stacks.value("cloud", SettingsReader::cloudName).orElse(null), listen, url, tls);
    }

    private static Settings.Api api(Section api) {
        return new Settings.Api(
                api.value("calls-per-second", Values::count).orElse(20),
                api.value("timeout", Values::duration).orElse(ofSeconds(30)),
                api.value("list-every", Values::duration).orElse(ofMinutes(5)));
    }

    private static Settings.Audit audit(Section audit) {
        Optional<Duration> every =
                audit.value("every", SettingsReader::durationOrOff).orElse(Optional.of(ofMinutes(10)));
        return new Settings.Audit(every.orElse(null));
    }

    private static Optional<Duration> durationOrOff(String text) throws BadInput {
        return YamlTree.flag(text).equals(Optional.of(false)) || text.equalsIgnoreCase("off")
                ? Optional.empty()
                : Optional.of(Values.duration(text));
    }

    private static Settings.Detection detection(Section detection, Section brake) {
        Section given = detection.section("slow-after");
        var slowAfter = new EnumMap<Operation, Duration>(Operation.class);
        for (Operation operation : Operation.values()) {
            Duration usual = Limits.DEFAULT.slowAfter(operation);
            slowAfter.put(
                    operation,
                    given.value(Words.of(operation), Values::duration).orElse(usual));
        }
        return new Settings.Detection(
                Collections.unmodifiableMap(slowAfter),
                detection.value("build-slots", Values::count).orElse(1),
                brake.value("requests", Values::count).orElse(20),
                brake.value("services", Values::count).orElse(5),
                learning(detection.section("learning"), given));
    }

    private static Learning learning(Section learning, Section slowAfter) {
        boolean enabled = learning.value("enabled", Values::flag).orElse(true);
        Duration least = learning.value("least", Values::duration).orElse(Learning.DEFAULT.least());
        Duration most = learning.value("most", Values::duration).orElse(Learning.DEFAULT.most());
        if (least.compareTo(most) > 0) {
            learning.problem(
                    learning.has("least") ? "least" : "most",
                    "leaves no room: the least is %s, and the most %s.".formatted(Words.of(least), Words.of(most)));
        }
        var fixed = Stream.of(Operation.values())
                .filter(operation -> !enabled || slowAfter.has(Words.of(operation)))
                .collect(Collectors.toUnmodifiableSet());
        return new Learning(fixed, least, most);
    }

    private static String cloudName(String text) throws BadInput {
        if (text.contains("://")) {
            throw new BadInput("must be a name from clouds.yaml, not a URL.");
        }
        return text;
    }

    private Path dataDir(String text) throws BadInput {
        Path path = Values.path(text, baseDir);
        if (Files.exists(path) && !Files.isDirectory(path)) {
            throw new BadInput("is " + path + ", which is not a folder.");
        }
        return path;
    }
}
