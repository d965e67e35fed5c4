package org.tiercel.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Base64;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.tiercel.bus.Json;
import org.tiercel.core.Authorities;
import org.tiercel.core.Words;

/** One webhook's endpoint: signs a message, posts it once, and says how that went. */
final class Receiver {
    private static final String HMAC = "HmacSHA256";

    /**
     * @param status 0 where none came
     * @param description for the log, so it holds nothing from the URL
     */
    record Answer(int status, String description, Duration retryAfter) {
        static Answer none(String description) {
            return new Answer(0, description, Duration.ZERO);
        }

        boolean accepted() {
            return status / 100 == 2;
        }

        /** The receiver has seen the message, and does not want it. */
        boolean rejected() {
            return status / 100 == 4 && status != 408 && status != 429;
        }
    }

    private final Target target;
    private final URI address;
    private final Duration deadline;
    private final HttpClient client;

    Receiver(Target target, URI address, Duration deadline) throws IOException {
        this.target = target;
        this.address = address;
        this.deadline = deadline;
        var builder =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).followRedirects(HttpClient.Redirect.NEVER);
        if (target.caFile() != null) {
            builder.sslContext(Authorities.trusting(target.caFile()));
        }
        client = builder.build();
    }

    Answer post(Post post) throws InterruptedException {
        // The status is the answer. A body that breaks off, or never ends, does not take it back.
        var head = new AtomicReference<Answer>();
        var exchange = client.sendAsync(request(post), info -> {
            Duration wait = info.headers()
                    .firstValue("Retry-After")
                    .map(Receiver::retryAfter)
                    .orElse(Duration.ZERO);
            head.set(new Answer(info.statusCode(), "it answered " + info.statusCode(), wait));
            return HttpResponse.BodySubscribers.discarding();
        });
        try {
            exchange.get(deadline.toMillis(), TimeUnit.MILLISECONDS);
            return requireNonNull(head.get());
        } catch (TimeoutException e) {
            return requireNonNullElse(head.get(), Answer.none("it did not answer within " + Words.of(deadline)));
        } catch (ExecutionException e) {
            return requireNonNullElse(head.get(), Answer.none(describe(e.getCause())));
        } finally {
            exchange.cancel(true);
        }
    }

    private HttpRequest request(Post post) {
        byte[] body = Json.bytes(post.body().get());
        String now = String.valueOf(Instant.now().getEpochSecond());
        var request = HttpRequest.newBuilder(address);
        if (target.authorization() != null) {
            request.header("Authorization", target.authorization());
        }
        return request.header("Content-Type", "application/json")
                .header("User-Agent", "tiercel")
                .header("webhook-id", post.id())
                .header("webhook-timestamp", now)
                .header("webhook-signature", "v1," + sign(post.id() + "." + now + ".", body))
                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                .build();
    }

    private String sign(String prefix, byte[] body) {
        try {
            var mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(SigningSecret.key(target.secret()), HMAC));
            mac.update(prefix.getBytes(UTF_8));
            return Base64.getEncoder().encodeToString(mac.doFinal(body));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has " + HMAC, e);
        }
    }

    /** Seconds, or a date. Anything else counts as no advice. */
    static Duration retryAfter(String header) {
        try {
            return header.matches("[0-9]{1,12}")
                    ? Duration.ofSeconds(Long.parseLong(header))
                    : Duration.between(
                            Instant.now(), DateTimeFormatter.RFC_1123_DATE_TIME.parse(header, Instant::from));
        } catch (DateTimeParseException e) {
            return Duration.ZERO;
        }
    }

    /** Other failures' messages can quote the peer, and a peer can echo the URL. */
    private static String describe(@Nullable Throwable failure) {
        if (failure instanceof SSLException) {
            return "TLS failed: " + Words.cause(failure);
        }
        return failure instanceof ConnectException ? "no connection could be made" : "it gave no answer in HTTP";
    }

    @Override
    public String toString() {
        return target.toString();
    }
}
