package org.tiercel.lab.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Stands between Tiercel and Nova's API: an independent log of what Tiercel changed, and a place to stop it. */
final class NovaDoor implements AutoCloseable {
    private static final Set<String> PASSED = Set.of(
            "x-auth-token",
            "content-type",
            "accept",
            "openstack-api-version",
            "x-openstack-nova-api-version",
            "x-openstack-request-id");

    /** @param at when Nova had answered */
    record Change(Instant at, String path, String words) {}

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final List<Change> changes = new CopyOnWriteArrayList<>();
    private final URI nova;
    private volatile Runnable beforeChange = () -> {};
    private volatile Runnable afterChange = () -> {};
    private volatile boolean used;
    private volatile boolean breaksListings;

    NovaDoor(URI nova) throws IOException {
        this.nova = nova;
        server.createContext("/", exchange -> {
            try (exchange) {
                pass(exchange);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        server.setExecutor(threads);
        server.start();
    }

    private void pass(HttpExchange exchange) throws IOException, InterruptedException {
        used = true;
        byte[] body = exchange.getRequestBody().readAllBytes();
        String method = exchange.getRequestMethod();
        String target = exchange.getRequestURI().toString();
        if (breaksListings && target.contains("/servers/detail")) {
            if (target.contains("marker=")) {
                exchange.sendResponseHeaders(500, -1);
                return;
            }
            target += "&limit=1"; // Of two limits, Nova takes the last.
        }
        var request = HttpRequest.newBuilder(nova.resolve(target))
                .timeout(Tiercel.PATIENCE)
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body));
        exchange.getRequestHeaders().forEach((name, values) -> {
            if (PASSED.contains(name.toLowerCase(Locale.ROOT))) {
                request.header(name, values.get(0));
            }
        });
        if (!method.equals("GET")) {
            beforeChange.run();
        }
        var response = http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        if (!method.equals("GET")) {
            String words = new String(body, UTF_8).replaceAll("\\W+", " ").strip();
            changes.add(
                    new Change(Instant.now(), exchange.getRequestURI().getPath(), body.length == 0 ? method : words));
            afterChange.run();
        }
        PASSED.forEach(name -> response.headers()
                .firstValue(name)
                .ifPresent(value -> exchange.getResponseHeaders().add(name, value)));
        exchange.sendResponseHeaders(response.statusCode(), response.body().length == 0 ? -1 : response.body().length);
        exchange.getResponseBody().write(response.body());
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + nova.getPath();
    }

    /** Such as {@code os resetState state active} or {@code DELETE}. */
    List<String> changes() {
        return changes.stream().map(Change::words).toList();
    }

    /** Those whose words hold the text, oldest first. */
    List<Change> changes(String text) {
        return changes.stream().filter(change -> change.words().contains(text)).toList();
    }

    /** An empty log of changes means nothing if Tiercel went round the door. */
    boolean wasUsed() {
        return used;
    }

    /** Lists of servers then have one to a page, and every page but the first fails. */
    void breakListings(boolean broken) {
        breaksListings = broken;
    }

    void forget() {
        changes.clear();
    }

    /** Runs once Tiercel has sent a change, and before Nova hears of it. */
    void beforeChange(Runnable action) {
        beforeChange = action;
    }

    /** Runs once Nova has carried a change out, and before Tiercel hears so. */
    void afterChange(Runnable action) {
        afterChange = action;
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
