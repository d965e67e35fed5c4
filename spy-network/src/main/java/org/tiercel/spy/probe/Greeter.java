package org.tiercel.spy.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.core.Worker;

/** Answers peers' probes. It writes one line and reads nothing, so a caller has no way to steer or stall it. */
public final class Greeter implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Greeter.class);

    private final ServerSocket server;
    private final byte[] greeting;
    private final Worker worker;

    private Greeter(ServerSocket server, String host) {
        this.server = server;
        greeting = greeting(host);
        worker = Worker.start("greeter", Duration.ZERO, this::greet);
    }

    public static Greeter listen(InetSocketAddress address, String host) throws BadInput {
        try {
            return new Greeter(new ServerSocket(address.getPort(), 128, address.getAddress()), host);
        } catch (IOException e) {
            throw new BadInput("The spy cannot listen on %s: %s. Set another address with listen."
                    .formatted(PeerAddress.text(address.getAddress(), address.getPort()), Words.cause(e)));
        }
    }

    static byte[] greeting(String host) {
        return ("tiercel-spy " + host + "\n").getBytes(UTF_8);
    }

    public int port() {
        return server.getLocalPort();
    }

    private void greet() throws IOException {
        Socket peer;
        try {
            peer = server.accept();
        } catch (IOException e) {
            if (server.isClosed()) {
                return;
            }
            throw e;
        }
        try (peer) {
            peer.getOutputStream().write(greeting);
        } catch (IOException e) {
            LOG.debug("A peer hung up: {}", Words.cause(e));
        }
    }

    @Override
    public void close() {
        try {
            server.close();
        } catch (IOException e) {
            LOG.debug("The port did not close: {}", Words.cause(e));
        }
        worker.close();
    }
}
