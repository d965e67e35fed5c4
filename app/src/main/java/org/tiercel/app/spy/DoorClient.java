package org.tiercel.app.spy;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.tiercel.bus.Json;
import org.tiercel.core.BadInput;
import org.tiercel.core.Daemons;
import org.tiercel.core.Words;
import org.tiercel.core.spy.LocalDoor;
import org.tiercel.spy.probe.PeerAddress;

/** Asks the {@code tiercel run} on this machine where its Kafka and its keys are. */
final class DoorClient {
    static final String DEFAULT_URL = "http://127.0.0.1:9474";

    private static final Pattern URL = Pattern.compile("(?i)(?:http://)?([^/@?#]+?)(?::(\\d{1,5}))?/*");
    private static final int DEADLINE_MS = 2000;
    private static final int LARGEST_ANSWER = 16 << 10;

    private final String base;

    /** @param source the option or variable that gave the URL */
    DoorClient(String url, String source) throws BadInput {
        Matcher parts = URL.matcher(url);
        String address = parts.matches()
                ? parts.group(1).replaceFirst("(?i)^localhost$", "127.0.0.1") + ":"
                        + requireNonNullElse(parts.group(2), "80")
                : "";
        if (PeerAddress.parse(address)
                .filter(parsed -> parsed.getAddress().isLoopbackAddress())
                .isEmpty()) {
            // Not repeated, since it may hold a password.
            throw new BadInput(source + " must be a loopback URL like " + DEFAULT_URL
                    + ". A spy on another machine than Tiercel's needs a pass, which \"tiercel enrol HOST\" writes.");
        }
        base = "http://" + address;
    }

    String url() {
        return base;
    }

    /** Java's newer HTTP client would stay in the spy's memory, with its threads and its store of certificates. */
    LocalDoor ask() throws IOException, InterruptedException {
        var connection = (HttpURLConnection)
                URI.create(base + "/api/v1/spy-door").toURL().openConnection(Proxy.NO_PROXY);
        var answer = new FutureTask<>(() -> read(connection));
        var asking = Daemons.thread("door", answer);
        asking.start();
        try {
            return answer.get(DEADLINE_MS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw new IOException("Tiercel at " + base + " does not answer in time", e);
        } catch (ExecutionException e) {
            throw new IOException(
                    e.getCause() instanceof ConnectException
                            ? "Nothing answers at " + base + ". Start \"tiercel run\", or name it with --url"
                            : "Tiercel at " + base + " gives the spy no way in: " + Words.cause(e),
                    e);
        } finally {
            answer.cancel(true);
        }
    }

    private static LocalDoor read(HttpURLConnection connection) throws IOException {
        connection.setConnectTimeout(DEADLINE_MS);
        connection.setReadTimeout(DEADLINE_MS);
        connection.setInstanceFollowRedirects(false);
        connection.setRequestProperty("Connection", "close");
        try {
            int status = connection.getResponseCode();
            InputStream body = status < 400 ? connection.getInputStream() : connection.getErrorStream();
            JsonNode json = parse(body == null ? new byte[0] : body.readNBytes(LARGEST_ANSWER));
            if (json.path("error").isTextual()) {
                throw new IOException(Words.shorten(json.path("error").asText(), 300));
            }
            if (status != 200
                    || !Stream.of("bootstrap_servers", "prefix", "trust_dir")
                            .allMatch(field -> json.path(field).isTextual())) {
                throw new IOException("what answers is not Tiercel, or not this release (HTTP " + status + ")");
            }
            return Json.MAPPER.treeToValue(json, LocalDoor.class);
        } finally {
            connection.disconnect();
        }
    }

    private static JsonNode parse(byte[] body) {
        try {
            return Json.MAPPER.readTree(body);
        } catch (IOException e) {
            return Json.MAPPER.missingNode();
        }
    }
}
