package org.tiercel.app.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.BrokerIdNotRegisteredException;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.EligibleLeaderReplicasVersion;
import org.apache.kafka.server.common.MetadataVersion;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.bus.spy.TrustFolder;
import org.tiercel.core.BadInput;
import org.tiercel.core.Disk;
import org.tiercel.core.Words;

/**
 * A Kafka controller and one broker, in this process. They listen on loopback, and for spies where a door is recorded.
 *
 * <p>The broker must never lose the lead of its partitions while it runs. Kafka skips a transaction's marker for a
 * partition that has no leader, and nothing committed after that transaction can ever be read. So the broker's session
 * never runs out, it stops without handing over, and its last registration is removed before it starts.
 */
public final class EmbeddedKafka implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EmbeddedKafka.class);

    private enum Node {
        CONTROLLER(0),
        BROKER(1);

        final int id;

        Node(int id) {
            this.id = id;
        }
    }

    private final Path nodes;
    private final @Nullable SpyListener spies;
    private final Map<Node, String> addresses = new EnumMap<>(Node.class);
    private final Deque<KafkaRaftServer> running = new ArrayDeque<>();

    private EmbeddedKafka(Path nodes, @Nullable SpyListener spies) {
        this.nodes = nodes;
        this.spies = spies;
    }

    /** Returns once it takes requests, with whatever an earlier start left in the folder. */
    public static EmbeddedKafka start(Path folder) throws IOException {
        return start(folder, null);
    }

    /**
     * The same, and opens the door that the trust folder records, if any.
     *
     * @param prefix of the topics that spies use
     */
    public static EmbeddedKafka start(Path folder, TrustFolder trust, String prefix) throws BadInput, IOException {
        var door = trust.door();
        if (door.isEmpty()) {
            return start(folder);
        }
        var spies = new SpyListener(door.get(), new Admissions(trust), prefix);
        spies.checkAddress();
        var kafka = start(folder, spies);
        LOG.info(
                "Takes spies on {}, with TLS and a login",
                Words.printable(door.get().bind()));
        return kafka;
    }

    private static EmbeddedKafka start(Path folder, @Nullable SpyListener spies) throws IOException {
        var kafka = new EmbeddedKafka(folder.toAbsolutePath().resolve("nodes"), spies);
        try {
            if (kafka.nodes.toString().contains(",")) {
                throw new IOException("Kafka cannot use a path that has a comma in it");
            }
            if (!Files.exists(kafka.nodes)) {
                kafka.format();
            }
            kafka.launch(Node.CONTROLLER);
            kafka.forgetTheLastBroker();
            kafka.launch(Node.BROKER);
            return kafka;
        } catch (Exception e) {
            kafka.close();
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            throw new IOException(
                    "Cannot start the embedded Kafka in " + Words.printable(folder.toString()) + ": " + Words.cause(e),
                    e);
        }
    }

    /** On loopback. The port is the last start's if that is free, so that spies on this machine find it again. */
    public String bootstrapServers() {
        return address(Node.BROKER);
    }

    @Override
    public synchronized void close() {
        while (!running.isEmpty()) {
            var server = running.pop();
            server.shutdown();
            server.awaitShutdown();
        }
    }

    /** Formats beside the real folder and then renames, so that a crash never leaves it half formatted. */
    private void format() throws Exception {
        var draft = nodes.resolveSibling("formatting");
        Utils.delete(draft.toFile());
        String cluster = Uuid.randomUuid().toString();
        for (var node : Node.values()) {
            String logs = Files.createDirectories(draft.resolve(Words.of(node))).toString();
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                    .setNodeId(node.id)
                    .setClusterId(cluster)
                    .addDirectory(logs)
                    .setMetadataLogDirectory(logs)
                    .setControllerListenerName(Node.CONTROLLER.name())
                    .setWriteBootstrapSnapshot(node == Node.CONTROLLER)
                    .setReleaseVersion(MetadataVersion.latestProduction())
                    // The only replica must lead again after a crash, with no election to wait for.
                    .setFeatureLevel(EligibleLeaderReplicasVersion.FEATURE_NAME, (short) 0)
                    .run();
        }
        Files.move(draft, nodes, StandardCopyOption.ATOMIC_MOVE);
        Disk.syncNameOf(nodes);
    }

    private void launch(Node node) throws IOException {
        var config = new Properties();
        try (var tuning = requireNonNull(EmbeddedKafka.class.getResourceAsStream("kafka.properties"))) {
            config.load(tuning);
        }
        int port = node == Node.BROKER ? brokerPort() : freePort(0);
        addresses.put(node, Utils.formatAddress(InetAddress.getLoopbackAddress().getHostAddress(), port));
        config.setProperty("process.roles", Words.of(node));
        config.setProperty("node.id", String.valueOf(node.id));
        config.setProperty("log.dirs", nodes.resolve(Words.of(node)).toString());
        config.setProperty("listeners", node + "://" + address(node));
        // Voters that are named here are not stored with the data, so their ports may change.
        config.setProperty("controller.quorum.voters", Node.CONTROLLER.id + "@" + address(Node.CONTROLLER));
        if (node == Node.CONTROLLER) {
            // As the only voter it has nobody to wait for.
            config.setProperty("controller.quorum.election.timeout.ms", "50");
        }
        if (spies != null) {
            spies.guard(config);
            if (node == Node.BROKER) {
                spies.open(config);
            }
        }

        var server = new KafkaRaftServer(KafkaConfig.fromProps(config, false), Time.SYSTEM);
        running.push(server);
        server.startup();
    }

    private int brokerPort() throws IOException {
        Path file = nodes.resolveSibling("port");
        try {
            return freePort(Integer.parseInt(Files.readString(file).strip()));
        } catch (IOException | IllegalArgumentException e) {
            int port = freePort(0);
            Files.writeString(file, port + "\n");
            return port;
        }
    }

    /** @param wanted 0 for any */
    private static int freePort(int wanted) throws IOException {
        try (var free = new ServerSocket(wanted, 1, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        }
    }

    private void forgetTheLastBroker() throws ExecutionException, InterruptedException {
        Map<String, Object> config = Map.of(
                AdminClientConfig.BOOTSTRAP_CONTROLLERS_CONFIG, address(Node.CONTROLLER),
                AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, 60_000,
                AdminClientConfig.RETRY_BACKOFF_MS_CONFIG, 20,
                AdminClientConfig.RETRY_BACKOFF_MAX_MS_CONFIG, 100,
                AdminClientConfig.METRIC_REPORTER_CLASSES_CONFIG, "");
        Instant deadline = Instant.now().plus(Duration.ofMinutes(1));
        while (true) {
            try (var admin = Admin.create(config)) {
                admin.unregisterBroker(Node.BROKER.id).all().get();
                return;
            } catch (ExecutionException e) {
                if (e.getCause() instanceof BrokerIdNotRegisteredException) {
                    return;
                }
                // The controller listens before it has read its log, and until then refuses in ways that look final.
                if (Instant.now().isAfter(deadline)) {
                    throw e;
                }
                Thread.sleep(50);
            }
        }
    }

    private String address(Node node) {
        return requireNonNull(addresses.get(node));
    }
}
