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
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.EligibleLeaderReplicasVersion;
import org.apache.kafka.server.common.MetadataVersion;
import org.tiercel.core.Words;

/** A Kafka cluster of one, in this process and on loopback. */
public final class EmbeddedKafka implements AutoCloseable {
    private static final int NODE = 1;

    private final KafkaRaftServer server;
    private final String bootstrapServers;
    private final AtomicBoolean closed = new AtomicBoolean();

    private EmbeddedKafka(KafkaRaftServer server, String bootstrapServers) {
        this.server = server;
        this.bootstrapServers = bootstrapServers;
    }

    /** Returns once it takes requests, with whatever an earlier start left in the folder. */
    public static EmbeddedKafka start(Path folder) throws IOException {
        var logs = folder.toAbsolutePath().resolve("logs");
        try {
            if (logs.toString().contains(",")) {
                throw new IOException("Kafka cannot use a path that has a comma in it");
            }
            if (!Files.exists(logs)) {
                format(logs);
            }
            return serve(logs);
        } catch (Exception e) {
            throw new IOException(
                    "Cannot start the embedded Kafka in " + Words.printable(folder.toString()) + ": " + Words.cause(e),
                    e);
        }
    }

    /** The port is another at each start. */
    public String bootstrapServers() {
        return bootstrapServers;
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            server.shutdown();
            server.awaitShutdown();
        }
    }

    /** Formats beside the real folder and then renames, so that a crash never leaves it half formatted. */
    private static void format(Path logs) throws Exception {
        var draft = logs.resolveSibling("formatting");
        Utils.delete(draft.toFile());
        Files.createDirectories(draft);
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                .setNodeId(NODE)
                .setClusterId(Uuid.randomUuid().toString())
                .addDirectory(draft.toString())
                .setMetadataLogDirectory(draft.toString())
                .setControllerListenerName("CONTROLLER")
                .setReleaseVersion(MetadataVersion.latestProduction())
                // The only replica must lead again after a crash, with no election to wait for.
                .setFeatureLevel(EligibleLeaderReplicasVersion.FEATURE_NAME, (short) 0)
                .run();
        Files.move(draft, logs, StandardCopyOption.ATOMIC_MOVE);
    }

    private static EmbeddedKafka serve(Path logs) throws IOException {
        var config = new Properties();
        try (var tuning = requireNonNull(EmbeddedKafka.class.getResourceAsStream("kafka.properties"))) {
            config.load(tuning);
        }
        String broker;
        String controller;
        var loopback = InetAddress.getLoopbackAddress();
        try (var one = new ServerSocket(0, 1, loopback);
                var other = new ServerSocket(0, 1, loopback)) {
            broker = Utils.formatAddress(loopback.getHostAddress(), one.getLocalPort());
            controller = Utils.formatAddress(loopback.getHostAddress(), other.getLocalPort());
        }
        config.setProperty("node.id", String.valueOf(NODE));
        config.setProperty("log.dirs", logs.toString());
        config.setProperty("listeners", "PLAINTEXT://" + broker + ",CONTROLLER://" + controller);
        // Voters that are named here are not stored with the data, so their ports may change.
        config.setProperty("controller.quorum.voters", NODE + "@" + controller);

        var kafka = new EmbeddedKafka(new KafkaRaftServer(KafkaConfig.fromProps(config, false), Time.SYSTEM), broker);
        try {
            kafka.server.startup();
        } catch (RuntimeException e) {
            kafka.close();
            throw e;
        }
        return kafka;
    }
}
