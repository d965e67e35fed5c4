package org.tiercel.openstack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Budget;
import org.tiercel.core.Counter;
import org.tiercel.core.Meters;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.CloudException.Outcome;

/** Makes one attempt at one call, within the budget and a deadline, and tells whether a failed one can have arrived. */
final class Transport {
    private static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    private static final String RESEND_PROPERTY = "jdk.httpclient.enableAllMethodRetry";
    private static final int TEXT_KEPT = 8192;

    private final CloudConfig config;
    private final Duration timeout;
    private final Budget budget;
    private final Meters meters;
    private final Time time;
    private volatile BooleanSupplier leads = () -> true;
    private @Nullable HttpClient pooled;

    Transport(CloudConfig config, Duration timeout, Budget budget, Meters meters, Time time) {
        this.config = config;
        this.timeout = timeout;
        this.budget = budget;
        this.meters = meters;
        this.time = time;
    }

    Duration timeout() {
        return timeout;
    }

    void changeOnlyWhile(BooleanSupplier holdsTheLease) {
        leads = holdsTheLease;
    }

    Reply exchange(Call call, Duration patience) throws CloudException {
        if (call.changes() && !System.getProperty(RESEND_PROPERTY, "false").equals("false")) {
            throw new CloudException(
                    Outcome.NOT_SENT, "Java's property " + RESEND_PROPERTY + " could make a repair twice. Unset it.");
        }
        try {
            if (call.canWait()) {
                budget.takeSpare();
            } else {
                budget.take();
            }
        } catch (InterruptedException e) {
            throw interrupted(Outcome.NOT_SENT, call.service());
        }
        boolean ok = false;
        try {
            Reply reply = attempt(call, patience);
            ok = reply.status() < 400 || reply.saysNotFound();
            return reply;
        } finally {
            meters.count(Counter.API_CALLS, call.service().type(), ok ? "ok" : "failed");
        }
    }

    static CloudException interrupted(Outcome outcome, Service service) {
        Thread.currentThread().interrupt();
        return new CloudException(outcome, "Interrupted while waiting for " + service.title());
    }

    private Reply attempt(Call call, Duration patience) throws CloudException {
        var arrivedAt = new AtomicReference<>(time.now());
        // A pooled connection may have been closed meanwhile, and a change that is lost on one looks just like a change
        // that arrived. Only a GET, which the client then repeats by itself, may use one.
        HttpClient client = call.method().equals("GET") ? pooled() : newClient();
        if (call.changes() && !leads.getAsBoolean()) {
            throw new CloudException(Outcome.NOT_SENT, "this Tiercel does not hold the lease");
        }
        CompletableFuture<HttpResponse<byte[]>> pending = client.sendAsync(request(call), head -> {
            arrivedAt.set(time.now());
            return new BoundedBody(call.limit());
        });
        try {
            // The client's own timeout ends with the headers; this one covers the body too.
            HttpResponse<byte[]> response = pending.get(patience.toMillis(), TimeUnit.MILLISECONDS);
            byte[] body = response.body();
            String text = new String(body, 0, Math.min(body.length, TEXT_KEPT), UTF_8);
            return new Reply(
                    call, response.statusCode(), response.headers(), json(body), text, requireNonNull(arrivedAt.get()));
        } catch (TimeoutException e) {
            throw new CloudException(
                    Outcome.UNKNOWN,
                    "%s did not answer %s within %s".formatted(call.target(), call, Words.of(patience)));
        } catch (ExecutionException e) {
            throw broken(call, requireNonNullElse(e.getCause(), e));
        } catch (InterruptedException e) {
            throw interrupted(Outcome.UNKNOWN, call.service());
        } finally {
            pending.cancel(true);
        }
    }

    private static HttpRequest request(Call call) {
        var request = HttpRequest.newBuilder(call.url())
                .header("Accept", "application/json")
                .header("User-Agent", "tiercel");
        call.headers().forEach(request::header);
        String body = call.body();
        return body == null
                ? request.method(call.method(), HttpRequest.BodyPublishers.noBody())
                        .build()
                : request.method(call.method(), HttpRequest.BodyPublishers.ofString(body))
                        .header("Content-Type", "application/json")
                        .build();
    }

    private static CloudException broken(Call call, Throwable failure) {
        String why;
        if (failure instanceof HttpConnectTimeoutException) {
            why = "the connection timed out";
        } else if (failure instanceof ConnectException) {
            why = isCausedBy(failure, UnresolvedAddressException.class)
                    ? "its host name is unknown"
                    : requireNonNullElse(failure.getMessage(), "the connection was refused");
        } else if (failure instanceof SSLHandshakeException && isCausedBy(failure, CertificateException.class)) {
            why = "its certificate is not trusted (" + Words.cause(failure) + "). Check cacert in clouds.yaml";
        } else {
            return new CloudException(
                    Outcome.UNKNOWN,
                    "%s gave no whole answer to %s: %s"
                            .formatted(call.target(), call, Words.shorten(Words.cause(failure), 200)));
        }
        return new CloudException(Outcome.NOT_SENT, call.target() + " cannot be reached: " + why);
    }

    private static boolean isCausedBy(Throwable failure, Class<? extends Throwable> kind) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).anyMatch(kind::isInstance);
    }

    private static JsonNode json(byte[] body) {
        try {
            return JSON.readTree(body);
        } catch (IOException e) {
            return MissingNode.getInstance();
        }
    }

    private synchronized HttpClient pooled() {
        if (pooled == null) {
            pooled = newClient();
        }
        return pooled;
    }

    private HttpClient newClient() {
        // Connecting gives up first, so that a host that is off is known not to have got the call.
        var builder =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(timeout.dividedBy(2));
        config.tls().ifPresent(builder::sslContext);
        return builder.build();
    }
}
