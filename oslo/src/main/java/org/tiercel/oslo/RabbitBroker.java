package org.tiercel.oslo;

import com.rabbitmq.client.Address;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.MalformedFrameException;
import com.rabbitmq.client.impl.ForgivingExceptionHandler;
import com.rabbitmq.client.impl.FrameHandlerFactory;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Words;

/** RabbitMQ, reached at the first of a transport URL's hosts that lets Tiercel in. */
public final class RabbitBroker implements Broker {
    /** A longer body is delivered as its first {@code MAX_BODY + 1} bytes, so that it still reads as too long. */
    public static final int MAX_BODY = Envelope.MAX_BYTES;

    private static final int HEARTBEAT_SECONDS = 10;

    private final TransportUrl url;
    private final Options options;
    private final Duration patience;

    /**
     * @param caFile the authorities to trust under TLS, where the URL names none; null trusts Java's own
     * @param quorumQueues whether Tiercel's own queues are quorum queues
     */
    public record Options(@Nullable Path caFile, boolean quorumQueues) {}

    public RabbitBroker(TransportUrl url, Options options) {
        this(url, options, Duration.ofSeconds(10));
    }

    /** @param patience the deadline for logging in at one host, and for each later exchange with it */
    public RabbitBroker(TransportUrl url, Options options, Duration patience) {
        this.url = url;
        this.options = options;
        this.patience = patience;
    }

    @Override
    public String name() {
        return url.name();
    }

    @Override
    public Session open() throws IOException {
        var tls = url.tls() ? Tls.trusting(url.caFile() != null ? url.caFile() : options.caFile()) : null;
        var failures = new ArrayList<String>();
        boolean refused = false;
        for (var host : url.hosts()) {
            var line = new Line(host.address(), patience);
            try {
                return line.within("connect", () -> {
                    var socket = line.dial(host.name(), host.port());
                    var connection = logIn(host, tls == null ? socket : tls.secure(socket, host));
                    return new RabbitSession(line, connection, options.quorumQueues());
                });
            } catch (IOException e) {
                line.cut();
                failures.add(Words.cause(e));
                refused |= e instanceof LoginRefusedException;
            }
        }
        String message = String.join("; ", failures);
        throw refused ? new LoginRefusedException(message) : new IOException(message);
    }

    private Connection logIn(TransportUrl.Host host, Socket socket) throws IOException, TimeoutException {
        var factory = new ConnectionFactory() {
            @Override
            protected synchronized FrameHandlerFactory createFrameHandlerFactory() {
                return (address, name) -> new ClippedFrames(socket, MAX_BODY + 1);
            }
        };
        factory.setUsername(host.user());
        factory.setPassword(host.password());
        factory.setVirtualHost(url.virtualHost());
        factory.setAutomaticRecoveryEnabled(false);
        factory.setRequestedHeartbeat(HEARTBEAT_SECONDS);
        // The line's deadline comes first, and explains itself better.
        factory.setHandshakeTimeout(Math.toIntExact(patience.multipliedBy(4).toMillis()));
        factory.setThreadFactory(work -> {
            var thread = new Thread(work);
            thread.setDaemon(true);
            return thread;
        });
        factory.setExceptionHandler(new ForgivingExceptionHandler() {
            @Override
            protected void log(String message, Throwable failure) {
                // The session's next call throws it, as one line.
            }
        });
        var address = new Address(host.name(), host.port());
        try {
            return factory.newConnection(new SameThread(), () -> List.of(address), "tiercel");
        } catch (IOException e) {
            if (isGarbled(e)) {
                throw new IOException("it does not answer in AMQP 0-9-1. Check the port"
                        + (url.tls() ? "" : ", and whether it needs ?ssl=true"));
            }
            throw e;
        }
    }

    private static boolean isGarbled(@Nullable Throwable failure) {
        return failure != null
                && (failure instanceof EOFException
                        || failure instanceof SocketException
                        || failure instanceof MalformedFrameException
                        || isGarbled(failure.getCause()));
    }
}
