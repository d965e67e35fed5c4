package org.tiercel.app.spy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.app.Exit;
import org.tiercel.app.settings.SpyArguments;
import org.tiercel.app.settings.SpySettings;
import org.tiercel.app.settings.SpySettingsReader;
import org.tiercel.bus.spy.Pass;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.spy.Spy;
import org.tiercel.spy.SpyOptions;
import org.tiercel.spy.link.KafkaClients;
import org.tiercel.spy.link.PassSource;
import org.tiercel.spy.probe.PeerAddress;
import org.tiercel.spy.watch.HostWatcher;
import org.tiercel.spy.watch.WatchOptions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "spy", description = "Watch this host's processes and guests, and report them to Tiercel.")
public final class SpyCommand implements Callable<Integer> {
    private static final Logger LOG = LoggerFactory.getLogger(SpyCommand.class);

    @Option(names = "--config", paramLabel = "FILE", description = "The spy's settings. See spy.example.yaml.")
    private @Nullable Path config;

    @Option(
            names = "--host",
            paramLabel = "NAME",
            description = "Nova's name for this host. Default: the pass's, the settings', or else this machine's.")
    private @Nullable String host;

    @Option(
            names = "--watch",
            paramLabel = "LAYER=TEXT",
            description = "Watch the process that has TEXT in its command line, as LAYER. May be repeated.")
    private List<String> watches = new ArrayList<>();

    @Option(
            names = "--url",
            paramLabel = "URL",
            description =
                    "Where Tiercel listens on this machine, for a spy with no pass. Default: TIERCEL_URL, or else "
                            + DoorClient.DEFAULT_URL + ".")
    private @Nullable String url;

    @Option(names = "--check", description = "Check the settings and the pass, connect to nothing, and exit.")
    private boolean check;

    @Spec
    private @Nullable CommandSpec spec;

    @Override
    public Integer call() throws BadInput, IOException, InterruptedException {
        SpySettings settings = SpySettingsReader.read(
                new SpyArguments(config, host, watches, System.getenv(), HostWatcher::defaultHost));
        SpyOptions options = settings.options();
        Path pass = settings.pass();
        if (pass != null && url != null) {
            throw new BadInput("--url is for a spy with no pass. This one finds Tiercel by its pass.");
        }
        PassSource passes = pass == null ? fromDoor(door(), options) : fromFile(pass, options.host());
        if (check) {
            describe(options, pass == null ? door().url() : "the Kafka in " + pass);
            return Exit.SUCCESS;
        }
        Spy spy = Spy.start(options, passes, new KafkaClients(), HostWatcher::start);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(spy), "shutdown"));
        LOG.info(Words.printable("The spy of " + options.host() + " has started. Its folder is " + options.dataDir()));
        Thread.currentThread().join();
        return Exit.SUCCESS;
    }

    /** Being told to stop is how a spy succeeds, but Java would exit with the signal's number. */
    private static void stop(Spy spy) {
        spy.close();
        Runtime.getRuntime().halt(Exit.SUCCESS);
    }

    private DoorClient door() throws BadInput {
        String variable = requireNonNullElse(System.getenv("TIERCEL_URL"), "").strip();
        return url != null
                ? new DoorClient(url, "--url")
                : new DoorClient(variable.isEmpty() ? DoorClient.DEFAULT_URL : variable, "TIERCEL_URL");
    }

    private static PassSource fromDoor(DoorClient door, SpyOptions options) {
        return options.mayAct()
                ? () -> Pass.local(door.ask(), options.host())
                : () -> Pass.localToWatch(door.ask(), options.host());
    }

    private static PassSource fromFile(Path file, String host) {
        return () -> {
            Pass pass = Pass.read(file);
            if (!pass.key().host().equals(host)) {
                throw new BadInput(file + " is now the pass of " + pass.key().host() + ", not of " + host);
            }
            return pass;
        };
    }

    private void describe(SpyOptions options, String destination) {
        WatchOptions watch = options.watch();
        List<String> layers = Stream.concat(
                        watch.watches().stream().map(WatchOptions.Watch::layer),
                        watch.discover() ? Stream.of("whatever of OpenStack it finds") : Stream.empty())
                .toList();
        var listen = options.listen();
        PrintWriter out = requireNonNull(spec).commandLine().getOut();
        Stream.of(
                        config == null ? "The options are valid." : config + " is valid.",
                        "  host       " + options.host(),
                        "  reports to " + destination + ", every " + Words.of(options.heartbeatEvery()),
                        "  watches    " + list(layers),
                        "  restarts   " + list(watch.restarts().keySet()),
                        "  caps       " + Words.of(options.caps().means()),
                        "  listens    " + PeerAddress.text(listen.getAddress(), listen.getPort()),
                        "  log        " + Words.of(options.log().mode()) + ", in " + options.dataDir())
                .forEach(line -> out.println(Words.printable(line)));
        out.flush();
    }

    private static String list(Collection<String> names) {
        return names.isEmpty() ? "nothing" : String.join(", ", names);
    }
}
