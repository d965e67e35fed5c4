package org.tiercel.trials.external;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.zookeeper.server.ZooKeeperServerMain;
import org.tiercel.trials.Demo;

/** ZooKeeper's own server as a process, with a plain port and one that wants TLS and a client's certificate. */
final class SecuredZooKeeper implements AutoCloseable {
    private final Path folder;
    private final int plainPort = Brokers.freePort();
    private final int tlsPort = Brokers.freePort();
    private Process process;

    /** @param folder holds the {@link Certificates} */
    SecuredZooKeeper(Path folder) throws IOException {
        this.folder = folder;
    }

    /** @param password of the user {@code tiercel} */
    void start(String password) throws IOException {
        Files.writeString(folder.resolve("jaas.conf"), """
                Server {
                  org.apache.zookeeper.server.auth.DigestLoginModule required user_tiercel="%s" user_other="other";
                };
                """.formatted(password));
        Files.writeString(folder.resolve("zoo.cfg"), """
                dataDir=%s
                tickTime=500
                admin.enableServer=false
                clientPortAddress=127.0.0.1
                clientPort=%d
                secureClientPortAddress=127.0.0.1
                secureClientPort=%d
                serverCnxnFactory=org.apache.zookeeper.server.NettyServerCnxnFactory
                ssl.keyStore.location=server.pem
                ssl.trustStore.location=ca.crt
                ssl.trustStore.type=PEM
                authProvider.sasl=org.apache.zookeeper.server.auth.SASLAuthenticationProvider
                """.formatted(folder.resolve("zookeeper"), plainPort, tlsPort));
        Path log = folder.resolve("zookeeper.log");
        process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.security.auth.login.config=jaas.conf",
                        "-Dzookeeper.fips-mode=false",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ZooKeeperServerMain.class.getName(),
                        "./zoo.cfg")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        await().atMost(Demo.PATIENCE).ignoreException(ConnectException.class).untilAsserted(() -> {
            if (!process.isAlive()) {
                throw new IllegalStateException(Files.readString(log));
            }
            try (var socket = new Socket(InetAddress.getLoopbackAddress(), tlsPort)) {
                assertThat(socket.isConnected()).isTrue();
            }
        });
    }

    String plain() {
        return "127.0.0.1:" + plainPort;
    }

    String tls() {
        return "127.0.0.1:" + tlsPort;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
