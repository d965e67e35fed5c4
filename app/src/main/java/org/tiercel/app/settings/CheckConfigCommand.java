package org.tiercel.app.settings;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.oslo.TransportUrl;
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
            summary(file, SettingsReader.readWithCloud(file, environment))
                    .forEach(line -> commandLine.getOut().println(Words.printable(line)));
            commandLine.getOut().flush();
            return ExitCode.OK;
        } catch (BadInput e) {
            commandLine.getErr().println(e.getMessage());
            commandLine.getErr().flush();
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
        String host = settings.listen().getHostString();
        return List.of(
                file + " is valid.",
                "  cloud      " + checked.cloud(),
                "  bus        " + String.join(", ", brokers) + ", topic " + bus.topic()
                        + (bus.sharedTopic() ? ", shared" : "") + (bus.listenOnly() ? ", listen only" : ""),
                "  repairs    " + modes(settings.repairs().modes()),
                "  webhooks   " + settings.webhooks().size(),
                "  http       " + (host.contains(":") ? "[" + host + "]" : host) + ":"
                        + settings.listen().getPort(),
                "  data       " + settings.dataDir(),
                "  kafka      " + requireNonNullElse(settings.kafka(), "embedded"),
                "  zookeeper  " + requireNonNullElse(settings.zookeeper(), "embedded"));
    }

    private static String modes(Map<RepairKind, RepairMode> modes) {
        var kinds = new EnumMap<RepairMode, String>(RepairMode.class);
        modes.forEach((kind, mode) -> kinds.merge(mode, Words.of(kind), (first, next) -> first + ", " + next));
        return kinds.entrySet().stream()
                .map(entry -> Words.of(entry.getKey()) + (kinds.size() == 1 ? "" : ": " + entry.getValue()))
                .collect(Collectors.joining("; "));
    }
}
