package org.tiercel.trials.external;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** A Kafka cluster on loopback, in this process. Node 0 is its controller. */
final class Brokers implements AutoCloseable {
    private static final String COMMON = """
            controller.listener.names=CONTROLLER
            inter.broker.listener.name=OPEN
            listener.security.protocol.map=CONTROLLER:PLAINTEXT,OPEN:PLAINTEXT,LOGIN:SASL_SSL,MUTUAL:SSL,CLEAR:SASL_PLAINTEXT
            auto.create.topics.enable=false
            offsets.topic.replication.factor=1
            offsets.topic.num.partitions=1
            transaction.state.log.replication.factor=1
            transaction.state.log.min.isr=1
            transaction.state.log.num.partitions=1
            group.initial.rebalance.delay.ms=0
            broker.heartbeat.interval.ms=200
            log.cleaner.dedupe.buffer.size=2097152
            num.network.threads=1
            num.io.threads=2
            """;

    private final Path folder;
    private final String extra;
    private final List<String> listeners;
    private final String cluster = Uuid.randomUuid().toString();
    private final Map<String, String> addresses = new HashMap<>();
    private final Map<Integer, KafkaRaftServer> running = new HashMap<>();

    /** @param listeners of each broker: OPEN, and any of LOGIN, MUTUAL and CLEAR */
    Brokers(Path folder, List<String> listeners, String extra) throws Exception {
        this.folder = folder;
        this.listeners = listeners;
        this.extra = extra;
        start(0);
    }

    static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    String address(int node, String listener) throws IOException {
        addresses.putIfAbsent(node + listener, "127.0.0.1:" + freePort());
        return addresses.get(node + listener);
    }

    void start(int node) throws Exception {
        Path logs = folder.resolve("node-" + node);
        if (Files.notExists(logs)) {
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                    .setNodeId(node)
                    .setClusterId(cluster)
                    .addDirectory(logs.toString())
                    .setMetadataLogDirectory(logs.toString())
                    .setControllerListenerName("CONTROLLER")
                    .setWriteBootstrapSnapshot(node == 0)
                    .setReleaseVersion(MetadataVersion.latestProduction())
                    .run();
        }
        var urls = new StringJoiner(",");
        for (String listener : node == 0 ? List.of("CONTROLLER") : listeners) {
            urls.add(listener + "://" + address(node, listener));
        }
        var config = new Properties();
        config.load(new StringReader(COMMON + extra));
        config.setProperty("process.roles", node == 0 ? "controller" : "broker");
        config.setProperty("node.id", String.valueOf(node));
        config.setProperty("log.dirs", logs.toString());
        config.setProperty("listeners", urls.toString());
        config.setProperty("controller.quorum.voters", "0@" + address(0, "CONTROLLER"));
        var server = new KafkaRaftServer(KafkaConfig.fromProps(config, false), Time.SYSTEM);
        running.put(node, server);
        server.startup();
    }

    void stop(int node) {
        var server = running.remove(node);
        server.shutdown();
        server.awaitShutdown();
    }

    @Override
    public void close() {
        running.keySet().stream().sorted(Comparator.reverseOrder()).toList().forEach(this::stop);
    }
}
