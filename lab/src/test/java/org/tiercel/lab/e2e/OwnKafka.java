package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.Uuid;

/** A Kafka of the operator's own: one node, in a process of its own, on loopback. */
final class OwnKafka implements AutoCloseable {
    private final Path folder;
    private final int port;
    private Process process;

    OwnKafka(Path folder) throws Exception {
        this.folder = folder;
        var loopback = InetAddress.getLoopbackAddress();
        try (var broker = new ServerSocket(0, 1, loopback);
                var controller = new ServerSocket(0, 1, loopback)) {
            port = broker.getLocalPort();
            Files.writeString(folder.resolve("server.properties"), """
                    process.roles=broker,controller
                    node.id=1
                    listeners=PLAINTEXT://127.0.0.1:%d,CONTROLLER://127.0.0.1:%d
                    controller.quorum.voters=1@127.0.0.1:%<d
                    controller.listener.names=CONTROLLER
                    log.dirs=data
                    offsets.topic.replication.factor=1
                    offsets.topic.num.partitions=1
                    transaction.state.log.replication.factor=1
                    transaction.state.log.min.isr=1
                    transaction.state.log.num.partitions=1
                    group.initial.rebalance.delay.ms=0
                    """.formatted(port, controller.getLocalPort()));
        }
        String cluster = Uuid.randomUuid().toString();
        Process format = java("kafka.tools.StorageTool", "format", "--cluster-id", cluster, "--config");
        assertThat(format.onExit()
                        .get(Tiercel.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                        .exitValue())
                .as(log())
                .isZero();
        start();
    }

    String address() {
        return "127.0.0.1:" + port;
    }

    void start() throws IOException {
        process = java("kafka.Kafka");
        await().atMost(Tiercel.PATIENCE)
                .failFast(() -> assertThat(process.isAlive()).as(log()).isTrue())
                .ignoreExceptions()
                .untilAsserted(() -> new Socket(InetAddress.getLoopbackAddress(), port).close());
    }

    private Process java(String... arguments) throws IOException {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("tiercel.root") + "/app/target/lib/*"));
        command.addAll(List.of(arguments));
        command.add("server.properties");
        return new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        folder.resolve("kafka.log").toFile()))
                .start();
    }

    private String log() throws IOException {
        return Files.readString(folder.resolve("kafka.log"));
    }

    /** {@code kill -9}. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
