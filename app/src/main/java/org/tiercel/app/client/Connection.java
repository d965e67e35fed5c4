package org.tiercel.app.client;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.client.ClientError.Why;
import org.tiercel.bus.Json;
import org.tiercel.core.Words;

/** Exchanges JSON with a running Tiercel. */
final class Connection {
    /** Longer than the service waits for its reconciler, so that its own explanation arrives first. */
    private static final Duration DEADLINE = Duration.ofSeconds(30);

    private final String base;
    private final HttpClient client;
    private final Map<String, String> credentials;

    /** @param source the option or variable that gave the URL */
    Connection(String url, String source, Login login) throws ClientError {
        base = (url.contains("://") ? url : "http://" + url).replaceFirst("/+$", "");
        if (!isPlainHttp(base)) {
            // Not repeated, since it may hold a password.
            throw new ClientError(
                    Why.WRONG_USE,
                    source + " must be a URL like " + ClientCommand.DEFAULT_URL + ", with no user or query.");
        }
        var builder =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).proxy(HttpClient.Builder.NO_PROXY);
        login.trust().ifPresent(builder::sslContext);
        client = builder.build();
        credentials = login.headers();
    }

    private static boolean isPlainHttp(String url) {
        try {
            var uri = new URI(url);
            return url.matches("(?i)https?://[^@?#]+") && uri.getHost() != null && uri.getPort() <= 65_535;
        } catch (URISyntaxException e) {
            return false;
        }
    }

    <T> T exchange(String method, String path, TypeReference<T> type) throws ClientError, InterruptedException {
        return read(send(request(path).method(method, HttpRequest.BodyPublishers.noBody())), type);
    }

    <T> T post(String path, Object body, TypeReference<T> type) throws ClientError, InterruptedException {
        return read(
                send(request(path)
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofByteArray(Json.bytes(body)))),
                type);
    }

    private HttpRequest.Builder request(String path) {
        var request = HttpRequest.newBuilder(URI.create(base + "/api/v1" + path));
        credentials.forEach(request::header);
        return request;
    }

    private <T> T read(HttpResponse<byte[]> response, TypeReference<T> type) throws ClientError {
        int status = response.statusCode();
        try {
            JsonNode body = Json.MAPPER.readTree(response.body());
            if (status / 100 == 2 && body.isObject()) {
                return Json.MAPPER
                        .readerFor(type)
                        .with(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
                        .readValue(body);
            }
            if (body.path("error").isTextual()) {
                Why why = status == 404 ? Why.NOT_FOUND : status >= 500 ? Why.UNREACHABLE : Why.WRONG_USE;
                String cause = body.path("error").asText();
                String stop = cause.endsWith(".") || cause.endsWith("?") || cause.contains("\n") ? "" : ".";
                throw new ClientError(why, cause + stop + (status == 401 ? " " + howToLogIn() : ""));
            }
            throw stranger(status);
        } catch (IOException e) {
            throw stranger(status);
        }
    }

    private ClientError stranger(int status) {
        return new ClientError(
                Why.UNREACHABLE,
                "what answers at %s is not Tiercel, or not this release (HTTP %d). Check --url or TIERCEL_URL."
                        .formatted(base, status));
    }

    private HttpResponse<byte[]> send(HttpRequest.Builder request) throws ClientError, InterruptedException {
        var exchange = client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        try {
            return exchange.get(DEADLINE.toSeconds(), TimeUnit.SECONDS);
        } catch (TimeoutException e) {
            throw new ClientError(Why.UNREACHABLE, base + " did not answer within " + Words.of(DEADLINE) + ".");
        } catch (ExecutionException e) {
            throw new ClientError(
                    Why.UNREACHABLE,
                    e.getCause() instanceof ConnectException
                            ? "nothing answers at " + base
                                    + ". Start the service with 'tiercel run', or name it with --url or TIERCEL_URL."
                            : "the connection to " + base + " failed: " + Words.shorten(Words.cause(e), 120)
                                    + advice(e.getCause()));
        } finally {
            exchange.cancel(true);
        }
    }

    private String advice(@Nullable Throwable failure) {
        if (failure instanceof SSLHandshakeException) {
            return ". Use the name in its certificate, and give its authority with --ca-file.";
        }
        return base.startsWith("http:") ? ". If it has TLS, its URL begins with https://." : ".";
    }

    private String howToLogIn() {
        return credentials.containsKey("X-Auth-Token")
                ? "The login must be for the project in its http.keystone, with one of the roles named there."
                : "Set TIERCEL_TOKEN, or give --token-file or --os-cloud.";
    }
}
