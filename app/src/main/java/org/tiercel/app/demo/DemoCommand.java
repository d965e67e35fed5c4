package org.tiercel.app.demo;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.Exit;
import org.tiercel.app.service.Parts;
import org.tiercel.app.service.Service;
import org.tiercel.app.settings.DemoSettings;
import org.tiercel.app.settings.Settings;
import org.tiercel.core.BadInput;
import org.tiercel.core.Ids;
import org.tiercel.core.Worker;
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
    private static final int MOST_HOSTS = 1000;
    // The bus URL is never opened: the simulator brings its own broker.
    private static final String SETTINGS = """
            bus: {urls: ["rabbit://127.0.0.1/"]}
            data-dir: '%s'
            audit: {every: 1m}
            repairs: {default: %s, free-allocation: propose}
            """ + SpotStory.SETTINGS;

    @Option(names = "--seed", paramLabel = "N", description = "Gives the cloud its ids and its timing. Default: 1.")
    long seed = 1;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "Of the console and the API; 0 for any. Default: that of http.listen, or 9474.")
    @Nullable
    Integer port;

    @Option(
            names = "--hosts",
            paramLabel = "N",
            description = "Healthy hosts to add to the controller and the " + Fleet.COMPUTES + " computes, at most "
                    + MOST_HOSTS + ". Default: 27.")
    int hosts = 27;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "A file with any of the settings http, webhooks, kafka and zookeeper.")
    @Nullable
    Path config;

    @Option(names = "--repairs", paramLabel = "MODE", description = "propose or auto. Default: auto.")
    String repairs = "auto";

    @Option(names = "--name", paramLabel = "TEXT", description = "Names the server of the first fault. Default: web-1.")
    String name = "web-1";

    @Spec
    @Nullable
    CommandSpec spec;

    @Override
    public Integer call() throws BadInput, IOException, InterruptedException {
        checkOptions();
        var narrator = new Narrator(requireNonNull(spec).commandLine().getOut());
        try (var parts = Parts.untilExit()) {
            String data = parts.temporaryFolder().resolve("data").toString().replace("'", "''");
            var settings = DemoSettings.read(SETTINGS.formatted(data, repairs), config, port);
            narrator.heading("Starting Tiercel, with Kafka and ZooKeeper, on a simulated cloud.");
            var tuning = Tuning.NOVA.withLiveness(Duration.ofSeconds(5), Duration.ofSeconds(20));
            var cloud = parts.add(SimulatedCloud.start(seed, Fleet.COMPUTES, tuning));
            cloud.leakAllocation("compute-5");
            var service = Service.start(settings, login(cloud, settings), List.of(cloud.broker()), narrator, parts);
            narrator.heading("    Open the console at " + service.url());
            var fleet = parts.add(
                    new Fleet(cloud, service.spyDoor(), settings.external().kafka(), hosts));
            service.awaitReady();
            narrator.heading("Tiercel is watching, with repairs on " + repairs + ".");
            var script = new Script(cloud, fleet, narrator);
            Thread story = Thread.currentThread();
            var ending = new AtomicBoolean();
            parts.add(() -> {
                ending.set(true);
                if (!story.equals(Thread.currentThread())) {
                    story.interrupt();
                }
            });
            try {
                script.attempt(() -> parts.add(Worker.start(
                        "moving the spot price",
                        SpotStory.EVERY,
                        new SpotStory(cloud, service.spot().orElseThrow(), narrator))));
                script.attempt(() -> script.play(name, service.url()));
                narrator.quieten();
                new Mishaps(cloud, fleet, new Users(cloud, seed), script).goOn();
            } catch (InterruptedException | IllegalStateException e) {
                if (!ending.get()) {
                    throw e;
                }
            }
        }
        return Exit.SUCCESS;
    }

    /** Each run is a new cloud, and must not take up an earlier run's topics and journal. */
    private static CloudConfig login(SimulatedCloud cloud, Settings settings) throws BadInput {
        var variables = new HashMap<>(cloud.environment());
        boolean embedded = settings.kafka() == null && settings.zookeeper() == null;
        variables.put("OS_CLOUD_NAME", embedded ? "demo" : Ids.of("demo", UUID.randomUUID()));
        return CloudConfig.load(null, variables);
    }

    private void checkOptions() throws BadInput {
        if (port != null && (port < 0 || port > 65_535)) {
            throw new BadInput("--port must be from 0 to 65535.");
        }
        if (hosts < 0 || hosts > MOST_HOSTS) {
            throw new BadInput("--hosts must be from 0 to " + MOST_HOSTS + ".");
        }
        if (!repairs.matches("(?i)propose|auto")) {
            throw new BadInput("--repairs must be propose or auto.");
        }
        if (name.isBlank() || name.length() > 255) {
            throw new BadInput("--name must have 1 to 255 characters.");
        }
    }
}
