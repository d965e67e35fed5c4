package org.tiercel.simulator.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Daemons;
import org.tiercel.simulator.base.Dice;
import org.tiercel.simulator.base.Loop;
import org.tiercel.simulator.base.Templates;
import org.tiercel.simulator.nova.Deployment;

/** Keystone, Nova and Placement on one port of loopback. Sockets are read and written off the loop. */
public final class HttpFront implements AutoCloseable {
    /** OpenStack's {@code max_request_body_size}. */
    private static final int MAX_BODY = 114_688;

    private final Loop loop;
    private final HttpServer server;
    private final Endpoints endpoints;
    private final AtomicInteger calls = new AtomicInteger();
    private final Map<String, Answer> misanswers = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("simulator-http"));

    private volatile Duration perServer = Duration.ZERO;

    public HttpFront(Loop loop, Deployment nova, Dice dice) throws IOException {
        this.loop = loop;
        InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
        server = HttpServer.create(new InetSocketAddress(loopback, 0), 0);
        String base = "http://127.0.0.1:" + server.getAddress().getPort();
        endpoints = loop.call(() -> new Endpoints(base, nova, dice));
        server.setExecutor(threads);
        server.createContext("/", this::serve);
        server.start();
    }

    public Keystone keystone() {
        return endpoints.keystone();
    }

    /** Every call to Nova or Placement other than a GET, oldest first. */
    public List<HttpCall> changes() {
        return loop.call(endpoints::changes);
    }

    public void slowListings(Duration forEachServer) {
        perServer = forEachServer;
    }

    public int calls() {
        return calls.get();
    }

    public void misanswer(String text, int status, String json) {
        misanswers.put(text, Answer.of(status, Templates.parse(json.getBytes(UTF_8))));
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] body = exchange.getRequestBody().readNBytes(MAX_BODY + 1);
            Answer answer = body.length > MAX_BODY ? Answer.empty(413) : answer(exchange, body);
            JsonNode listed = answer.body();
            Thread.sleep(
                    listed == null
                            ? 0
                            : perServer
                                    .multipliedBy(listed.path("servers").size())
                                    .toMillis());
            write(exchange, answer);
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }

    private Answer answer(HttpExchange exchange, byte[] body) {
        calls.incrementAndGet();
        for (var wrong : misanswers.entrySet()) {
            if (exchange.getRequestMethod().equals("GET")
                    && exchange.getRequestURI().toString().contains(wrong.getKey())) {
                return wrong.getValue();
            }
        }
        Headers headers = exchange.getRequestHeaders();
        var question = new Question(
                exchange.getRequestMethod(),
                exchange.getRequestURI().getPath(),
                query(exchange.getRequestURI().getRawQuery()),
                headers.getFirst("OpenStack-API-Version"),
                Templates.parse(body));
        String token = headers.getFirst("X-Auth-Token");
        return loop.call(() -> endpoints.answer(question, token, new String(body, UTF_8)));
    }

    private static Map<String, String> query(@Nullable String raw) {
        var query = new HashMap<String, String>();
        if (raw != null) {
            for (String pair : raw.split("&", -1)) {
                String[] parts = pair.split("=", 2);
                query.put(
                        URLDecoder.decode(parts[0], UTF_8),
                        parts.length == 1 ? "" : URLDecoder.decode(parts[1], UTF_8));
            }
        }
        return query;
    }

    private static void write(HttpExchange exchange, Answer answer) throws IOException {
        Headers headers = exchange.getResponseHeaders();
        answer.headers().forEach(headers::set);
        // On a kept connection, the JDK's server loses 40 ms between the headers and the body.
        headers.set("Connection", "close");
        JsonNode body = answer.body();
        if (body == null) {
            exchange.sendResponseHeaders(answer.status(), -1);
        } else {
            byte[] bytes = Templates.write(body);
            headers.set("Content-Type", "application/json");
            exchange.sendResponseHeaders(answer.status(), bytes.length);
            exchange.getResponseBody().write(bytes);
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
