package org.tiercel.app.demo;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.Exit;
import org.tiercel.app.service.Parts;
import org.tiercel.app.service.Service;
import org.tiercel.app.settings.SettingsReader;
import org.tiercel.core.BadInput;
import org.tiercel.openstack.CloudConfig;
import org.tiercel.simulator.SimulatedCloud;
import org.tiercel.simulator.nova.Tuning;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "demo",
        description = "Run the whole of Tiercel on a simulated cloud, and break that cloud. Needs no settings.")
public final class DemoCommand implements Callable<Integer> {
    private static final int COMPUTES = 4;
    // The bus URL is never opened: the simulator brings its own broker.
    private static final String SETTINGS = """
            bus: {urls: ["rabbit://127.0.0.1/"]}
            http: {listen: "127.0.0.1:%d"}
            repairs: {default: auto}
            """;

    @Option(names = "--seed", paramLabel = "N", description = "Gives the cloud its ids and its timing. Default: 1.")
    long seed = 1;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "Of the HTTP API, on loopback; 0 for any. Default: 9474.")
    int port = 9474;

    @Spec
    @Nullable
    CommandSpec spec;

    @Override
    public Integer call() throws BadInput, IOException, InterruptedException {
        if (port < 0 || port > 65_535) {
            throw new BadInput("--port must be from 0 to 65535.");
        }
        var narrator = new Narrator(requireNonNull(spec).commandLine().getOut());
        narrator.heading(
                "Starting Tiercel, with Kafka and ZooKeeper, on a simulated cloud of %d computes.".formatted(COMPUTES));
        try (var parts = Parts.untilExit()) {
            var settings = SettingsReader.parse("the demo", SETTINGS.formatted(port), parts.temporaryFolder());
            var tuning = Tuning.NOVA.withLiveness(Duration.ofSeconds(5), Duration.ofSeconds(20));
            var cloud = parts.add(SimulatedCloud.start(seed, COMPUTES, tuning));
            var service = Service.start(
                    settings, CloudConfig.load(null, cloud.environment()), List.of(cloud.broker()), narrator, parts);
            service.awaitReady();
            narrator.heading("Tiercel is watching, with repairs on auto. Its API is at " + service.url());
            new Script(cloud, narrator, service.url()).play();
            Thread.currentThread().join();
        }
        return Exit.SUCCESS;
    }
}
