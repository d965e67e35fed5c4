package org.tiercel.drill.wire;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Daemons;
import org.tiercel.core.Words;

/** One connection through a proxy. */
final class Link {
    static final int CHUNK = 64 << 10;

    private static final Logger LOG = LoggerFactory.getLogger(Link.class);
    private static final int CONNECT_MILLIS = 10_000;

    final Tap tap;
    private final Wiretap wiretap;
    private final Socket client;
    private final Socket server = new Socket();
    private final Object towardServer = new Object();
    private final AtomicReference<@Nullable Message> pending = new AtomicReference<>();
    private boolean asked;
    private @Nullable Service caller;

    Link(Wiretap wiretap, Tap tap, Socket client) {
        this.wiretap = wiretap;
        this.tap = tap;
        this.client = client;
        caller = tap.from();
        asked = caller != null;
    }

    void start(Runnable ended) {
        Dialect dialect = switch (tap.protocol()) {
            case AMQP -> new AmqpDialect(this);
            case HTTP -> new HttpDialect(this);
            case MYSQL -> new MysqlDialect(this);
        };
        run(() -> {
            try {
                client.setTcpNoDelay(true);
                server.setTcpNoDelay(true);
                server.connect(
                        new InetSocketAddress(tap.to().getHostString(), tap.to().getPort()), CONNECT_MILLIS);
                run(() -> dialect.relayAnswers(new BufferedInputStream(server.getInputStream(), CHUNK)));
                dialect.relayRequests(new BufferedInputStream(client.getInputStream(), CHUNK));
            } finally {
                ended.run();
            }
        });
    }

    private interface Relay {
        void run() throws IOException;
    }

    private void run(Relay relay) {
        Daemons.thread("link to " + tap.service().name(), () -> {
                    try {
                        relay.run();
                        wiretap.awaitPassage(this);
                    } catch (IOException e) {
                        LOG.debug("A link to {} ended: {}", tap.service().name(), e.getMessage());
                    } finally {
                        close();
                    }
                })
                .start();
    }

    /** Asks the provider the first time. Empty for what is no service of the cloud. */
    synchronized Optional<Service> caller() {
        if (!asked) {
            try {
                caller = wiretap.callers
                        .of((InetSocketAddress) client.getRemoteSocketAddress(), (InetSocketAddress)
                                client.getLocalSocketAddress())
                        .orElse(null);
                asked = true;
            } catch (IOException e) {
                LOG.warn(
                        "Cannot tell who calls {}: {}",
                        tap.service().name(),
                        Words.printable(String.valueOf(e.getMessage())));
            }
        }
        return Optional.ofNullable(caller);
    }

    @Nullable
    Flow flow() {
        return wiretap.flow();
    }

    /** @return whether the message goes on */
    boolean passes(Message message, Message.Stage stage) throws IOException {
        Trap.Fate fate = message.flow.reach(message, stage);
        if (fate == Trap.Fate.CUT) {
            if (!message.place.kind().isOnTheBus()) {
                message.close();
            }
            throw new IOException("cut by a fault");
        }
        return fate == Trap.Fate.PASS;
    }

    /** For a message that goes straight to its receiver. */
    Message send(Flow flow, Service sender, Place.Kind kind, String label) throws IOException {
        Message message = flow.sent(sender, tap.service(), kind, label);
        passes(message, Message.Stage.SEND);
        passes(message, Message.Stage.DELIVER);
        return message;
    }

    /** The server's next bytes are this message's answer. */
    void expectAnswer(Message message) {
        pending.set(message);
    }

    /** For protocols in which the two sides take turns. */
    void relayAnswers(InputStream fromServer) throws IOException {
        byte[] chunk = new byte[CHUNK];
        for (int length = fromServer.read(chunk); length >= 0; length = fromServer.read(chunk)) {
            Message answered = pending.getAndSet(null);
            if (answered != null) {
                passes(answered, Message.Stage.ANSWER);
                answered.close();
            }
            toClient(Arrays.copyOf(chunk, length));
        }
    }

    void toServer(byte[] bytes) throws IOException {
        wiretap.awaitPassage(this);
        synchronized (towardServer) {
            server.getOutputStream().write(bytes);
        }
    }

    void toClient(byte[] bytes) throws IOException {
        wiretap.awaitPassage(this);
        client.getOutputStream().write(bytes);
    }

    void close() {
        Message unanswered = pending.getAndSet(null);
        if (unanswered != null) {
            unanswered.close();
        }
        for (Socket socket : List.of(client, server)) {
            try {
                socket.close();
            } catch (IOException e) {
                LOG.debug("A socket did not close: {}", e.getMessage());
            }
        }
    }
}
