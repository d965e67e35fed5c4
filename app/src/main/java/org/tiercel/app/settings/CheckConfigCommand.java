package org.tiercel.app.settings;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.Complaints;
import org.tiercel.core.BadInput;
import org.tiercel.core.HostPort;
import org.tiercel.core.Words;
import org.tiercel.core.repair.FenceDevice;
import org.tiercel.core.repair.Recovery;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.oslo.TransportUrl;
import org.tiercel.spot.SpotOptions;
import org.tiercel.spot.prices.FileFeed;
import org.tiercel.web.Access;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "check-config",
        mixinStandardHelpOptions = true,
        description = "Check the settings and the cloud's credentials file, without connecting to anything.")
public final class CheckConfigCommand implements Callable<Integer> {
    private final Map<String, String> environment;

    @Mixin
    ConfigOption config = new ConfigOption();

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "The same as --config.")
    @Nullable
    Path positional;

    @Spec
    @Nullable
    CommandSpec spec;

    public CheckConfigCommand() {
        this(System.getenv());
    }

    CheckConfigCommand(Map<String, String> environment) {
        this.environment = environment;
    }

    @Override
    public Integer call() {
        var commandLine = requireNonNull(spec).commandLine();
        if (positional != null && config.given != null) {
            throw new ParameterException(commandLine, "Name the file once: with --config, or without.");
        }
        Path file = positional == null ? config.file() : positional;
        try {
            var checked = SettingsReader.readWithCloud(file, environment);
            summary(file, checked).forEach(line -> commandLine.getOut().println(Words.printable(line)));
            commandLine.getOut().flush();
            RepairWarnings.of(checked.settings().repairs(), environment)
                    .forEach(warning -> Complaints.warning(commandLine.getErr(), warning));
            return ExitCode.OK;
        } catch (BadInput e) {
            Complaints.errorInLines(commandLine.getErr(), e.getMessage());
            return ExitCode.USAGE;
        }
    }

    private static List<String> summary(Path file, SettingsReader.WithCloud checked) throws BadInput {
        Settings settings = checked.settings();
        Settings.Bus bus = settings.bus();
        var brokers = new ArrayList<String>();
        for (String url : bus.urls()) {
            brokers.add(TransportUrl.parse(url).name());
        }
        Recovery recovery = settings.repairs().recovery();
        return List.of(
                file + " is valid.",
                "  cloud      " + checked.cloud(),
                "  bus        " + String.join(", ", brokers) + ", topic " + bus.topic()
                        + (bus.sharedTopic() ? ", shared" : "") + (bus.listenOnly() ? ", listen only" : ""),
                "  repairs    " + modes(settings.repairs().modes()),
                "  restarts   " + restarts(recovery),
                "  fencing    " + fencing(recovery.fences().values()),
                "  evacuation " + recovery.evacuations() + " at once; shared storage on "
                        + storage(recovery.sharedStorage()),
                "  webhooks   " + settings.webhooks().size(),
                "  spot       " + spot(settings.spot()),
                "  http       "
                        + HostPort.of(
                                settings.listen().getHostString(),
                                settings.listen().getPort()) + access(settings.access()),
                "  data       " + settings.dataDir(),
                "  kafka      " + kafka(settings),
                "  zookeeper  "
                        + (settings.zookeeper() == null
                                ? "embedded"
                                : settings.zookeeper() + "; "
                                        + settings.external().zookeeper()));
    }

    /** The service starts with a faulty price file, and reports it. */
    private static String spot(Settings.Spot spot) throws BadInput {
        SpotOptions options = spot.options();
        if (!options.isOn()) {
            return "off";
        }
        if (options.file() != null) {
            new FileFeed(options.file(), options.flavors()).check();
        }
        return "%s; source %s; %s"
                .formatted(
                        String.join(", ", options.flavors().keySet()),
                        Words.of(options.source()),
                        Words.count(spot.webhooks().size(), "webhook"));
    }

    private static String kafka(Settings settings) {
        if (settings.kafka() == null) {
            return "embedded";
        }
        var external = settings.external();
        var spies = external.spies();
        return "%s; %s; %s; spies: %s"
                .formatted(
                        settings.kafka(),
                        external.kafka(),
                        external.replicas() == null ? "up to 3 replicas" : Words.count(external.replicas(), "replica"),
                        spies == null ? "no login, so none can report" : spies.security());
    }

    private static String access(Access access) {
        var keystone = access.keystone();
        return (access.tls() == null ? "" : ", TLS")
                + (access.tokens().isEmpty()
                        ? ""
                        : ", " + Words.count(access.tokens().size(), "token"))
                + (keystone == null
                        ? ""
                        : ", Keystone logins in the project " + keystone.scope().project());
    }

    private static String restarts(Recovery recovery) {
        return "at most %d in %s, backing off from %s; once wedged for %s"
                .formatted(
                        recovery.restarts(),
                        Words.of(recovery.restartWindow()),
                        Words.of(recovery.backOff()),
                        Words.of(recovery.wedgedFor()));
    }

    private static String fencing(Collection<FenceDevice> devices) {
        var hosts = new TreeMap<String, Integer>();
        devices.forEach(device -> hosts.merge(device.agent(), 1, Integer::sum));
        return hosts.isEmpty()
                ? "none"
                : hosts.entrySet().stream()
                        .map(entry -> Words.count(entry.getValue(), "host") + " by " + entry.getKey())
                        .collect(Collectors.joining(", "));
    }

    private static String storage(List<String> globs) {
        if (globs.isEmpty()) {
            return "no host";
        }
        return globs.contains("*") ? "every host" : String.join(", ", globs);
    }

    private static String modes(Map<RepairKind, RepairMode> modes) {
        var kinds = new EnumMap<RepairMode, String>(RepairMode.class);
        modes.forEach((kind, mode) -> kinds.merge(mode, Words.of(kind), (first, next) -> first + ", " + next));
        return kinds.entrySet().stream()
                .map(entry -> Words.of(entry.getKey()) + (kinds.size() == 1 ? "" : ": " + entry.getValue()))
                .collect(Collectors.joining("; "));
    }
}
