package org.tiercel.bus;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.IllegalSaslStateException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.utils.Utils;
import org.tiercel.core.Words;

/** Asks a cluster things, and says in one line why it does not answer. */
record KafkaAccess(Kafka kafka) {
    private static final int PROBE_MILLIS = 2000;

    /** The first version of ApiVersions, which a broker answers before any login. */
    private static final byte[] GREETING = {0, 0, 0, 10, 0, 18, 0, 0, 0, 0, 0, 0, -1, -1};

    private static final int TLS_ALERT = 0x15;

    private enum Listener {
        SILENT,
        PLAIN,
        TLS
    }

    @FunctionalInterface
    interface Question<T> {
        T ask(Admin admin) throws ExecutionException, InterruptedException;
    }

    <T> T ask(Question<T> question) throws IOException, InterruptedException {
        var config = kafka.clientConfig();
        config.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, 10_000);
        try {
            var admin = Admin.create(config);
            try {
                return question.ask(admin);
            } finally {
                boolean interrupted = Thread.interrupted();
                admin.close(Duration.ofMillis(200));
                if (interrupted) {
                    Thread.currentThread().interrupt();
                }
            }
        } catch (ExecutionException | KafkaException e) {
            throw explained(e);
        }
    }

    void check() throws IOException, InterruptedException {
        boolean tls = kafka.security().tls() != null;
        // First, because a client without TLS takes an alert for the length of an answer, and asks for 350 MB.
        Listener heard = tls ? Listener.TLS : listener();
        if (heard == Listener.SILENT) {
            throw new IOException("no broker answers");
        }
        if (heard == Listener.TLS && !tls) {
            throw new AccessRefused("it takes only TLS. Set kafka.tls");
        }
        try {
            ask(admin -> admin.describeCluster(new DescribeClusterOptions().timeoutMs(6000))
                    .nodes()
                    .get());
        } catch (IOException e) {
            throw tls && !(e instanceof AccessRefused) && listener() == Listener.PLAIN
                    ? new AccessRefused("it takes no TLS on that port. Name another, or remove kafka.tls")
                    : e;
        }
    }

    private Listener listener() {
        for (String server : kafka.servers()) {
            try (var socket = new Socket()) {
                socket.connect(
                        new InetSocketAddress(Utils.getHost(server), requireNonNull(Utils.getPort(server))),
                        PROBE_MILLIS);
                socket.setSoTimeout(PROBE_MILLIS);
                socket.getOutputStream().write(GREETING);
                int first = socket.getInputStream().read();
                if (first == 0 || first == TLS_ALERT) {
                    return first == 0 ? Listener.PLAIN : Listener.TLS;
                }
            } catch (IOException | IllegalArgumentException e) {
                // The next may answer.
            }
        }
        return Listener.SILENT;
    }

    private IOException explained(Exception failure) {
        var sasl = kafka.security().sasl();
        String cause = Words.cause(failure);
        for (Throwable link = failure; link != null; link = link.getCause()) {
            if (link instanceof SslAuthenticationException) {
                return AccessRefused.inHandshake("kafka", link);
            }
            if (link instanceof IllegalSaslStateException) {
                return new AccessRefused("it takes no login on that port. Name another, or remove kafka.sasl");
            }
            if (link instanceof AuthenticationException) {
                return new AccessRefused("it refuses the login (%s). Check kafka.sasl".formatted(cause));
            }
            if (link instanceof AuthorizationException) {
                return new AccessRefused("it denies a right on the topics whose names begin with \"%s.\" (%s)"
                        .formatted(kafka.prefix(), cause));
            }
            if (link instanceof TimeoutException) {
                return new IOException(
                        "it does not answer in time" + (sasl == null ? ". It may be down, or want kafka.sasl" : ""));
            }
        }
        return new IOException(cause, failure);
    }
}
