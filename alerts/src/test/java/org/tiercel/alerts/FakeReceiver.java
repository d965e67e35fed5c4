package org.tiercel.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpHeaders;
import java.util.Base64;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.tiercel.bus.Json;

/** Records what it is sent. It answers from its script, and once that has run out with {@link #status}. */
final class FakeReceiver implements AutoCloseable {
    static final String SECRET =
            "whsec_" + Base64.getEncoder().encodeToString("thirty-two bytes, for tests only".getBytes(UTF_8));

    record Post(URI uri, HttpHeaders headers, String body, JsonNode json) {
        String id() {
            return headers.firstValue("webhook-id").orElseThrow();
        }

        String gist() {
            return json.get("type").asText() + " " + json.at("/data/id").asText();
        }
    }

    final List<Post> posts = new CopyOnWriteArrayList<>();
    final Queue<HttpHandler> script = new ConcurrentLinkedQueue<>();
    volatile int status = 204;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;

    FakeReceiver() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(threads);
        server.createContext("/", this::receive);
        server.start();
    }

    static HttpHandler answer(int status) {
        return exchange -> {
            exchange.sendResponseHeaders(status, -1);
            exchange.close();
        };
    }

    static HttpHandler answer(int status, String header, String value) {
        return exchange -> {
            exchange.getResponseHeaders().add(header, value);
            answer(status).handle(exchange);
        };
    }

    private void receive(HttpExchange exchange) throws IOException {
        String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        var headers = HttpHeaders.of(exchange.getRequestHeaders(), (name, value) -> true);
        posts.add(new Post(exchange.getRequestURI(), headers, body, Json.MAPPER.readTree(body)));
        requireNonNullElse(script.poll(), answer(status)).handle(exchange);
    }

    Target target() {
        return new Target(URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/hook?token=t0"), SECRET);
    }

    List<String> gists() {
        return posts.stream().map(Post::gist).toList();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
