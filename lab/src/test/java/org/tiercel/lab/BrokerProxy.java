package org.tiercel.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** Stands on loopback in front of the lab's RabbitMQ, to add TLS or to break the connection. */
final class BrokerProxy implements AutoCloseable {
    private static final String STORE_PASSWORD = "throwaway";

    private final ServerSocket listener;
    private final int brokerPort;
    private final List<Socket> clients = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile boolean reading = true;

    private BrokerProxy(ServerSocket listener, int brokerPort) {
        this.listener = listener;
        this.brokerPort = brokerPort;
        threads.execute(this::accept);
    }

    static BrokerProxy plain(int brokerPort) throws IOException {
        return new BrokerProxy(new ServerSocket(0, 5, InetAddress.getLoopbackAddress()), brokerPort);
    }

    /** With a new self-signed certificate for the name {@code localhost} alone, which it writes to the file. */
    static BrokerProxy tls(int brokerPort, Path certificate) throws Exception {
        var file = certificate.resolveSibling("keys.p12");
        var keytool = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
        keytool.addAll(List.of("-genkeypair -alias mq -keyalg EC -dname CN=mq -ext san=dns:localhost".split(" ")));
        keytool.addAll(List.of("-storepass", STORE_PASSWORD, "-keystore", file.toString()));
        assertThat(new ProcessBuilder(keytool)
                        .start()
                        .onExit()
                        .get(1, TimeUnit.MINUTES)
                        .exitValue())
                .isZero();

        var store = KeyStore.getInstance(file.toFile(), STORE_PASSWORD.toCharArray());
        Files.writeString(
                certificate,
                "-----BEGIN CERTIFICATE-----\r\n"
                        + Base64.getMimeEncoder()
                                .encodeToString(store.getCertificate("mq").getEncoded())
                        + "\r\n-----END CERTIFICATE-----\r\n",
                StandardCharsets.UTF_16);
        var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, STORE_PASSWORD.toCharArray());
        var context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        return new BrokerProxy(
                context.getServerSocketFactory().createServerSocket(0, 5, InetAddress.getLoopbackAddress()),
                brokerPort);
    }

    int port() {
        return listener.getLocalPort();
    }

    /** Does what RabbitMQ does in a resource alarm: sends {@code connection.blocked} and stops reading. */
    void block(String reason) throws IOException {
        reading = false;
        byte[] text = reason.getBytes(UTF_8);
        var frame = ByteBuffer.allocate(13 + text.length);
        frame.put((byte) 1).putShort((short) 0).putInt(5 + text.length);
        frame.putShort((short) 10).putShort((short) 60).put((byte) text.length).put(text);
        frame.put((byte) 0xCE);
        for (var client : clients) {
            client.getOutputStream().write(frame.array());
        }
    }

    void dropConnections() throws IOException {
        for (var client : clients) {
            client.close();
        }
    }

    @Override
    public void close() throws IOException {
        closed.countDown();
        listener.close();
        dropConnections();
        threads.shutdownNow();
    }

    private void accept() {
        try {
            while (true) {
                var client = listener.accept();
                clients.add(client);
                var broker = new Socket(InetAddress.getLoopbackAddress(), brokerPort);
                threads.execute(() -> copy(client, broker));
                threads.execute(() -> copy(broker, client));
            }
        } catch (IOException e) {
            // Closed.
        }
    }

    private void copy(Socket from, Socket to) {
        try (from;
                to) {
            byte[] buffer = new byte[8192];
            for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
                if (!reading) {
                    closed.await();
                }
                to.getOutputStream().write(buffer, 0, length);
            }
        } catch (IOException | InterruptedException e) {
            // One side has gone, and now both have.
        }
    }
}
