package org.tiercel.openstack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.tiercel.core.BadInput;

/** Keystone, Nova and Placement under one port, answering in the shapes of the real ones. */
final class MockCloud implements AutoCloseable {
    static final String LOGIN = "POST /identity/v3/auth/tokens";
    static final String PASSWORD = "pw-9Xq";
    static final String NOVA = "/compute/v2.1";

    interface Answer {
        void give(HttpExchange exchange) throws IOException, InterruptedException;
    }

    record Seen(String line, Headers headers, String body, int clientPort) {}

    final List<Seen> seen = new CopyOnWriteArrayList<>();
    private final Map<String, Deque<Answer>> routes = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicInteger tokens = new AtomicInteger();
    private final HttpServer server;

    MockCloud() throws IOException {
        this(HttpServer.create());
    }

    static MockCloud secure(HttpsConfigurator tls) throws IOException {
        HttpsServer server = HttpsServer.create();
        server.setHttpsConfigurator(tls);
        return new MockCloud(server);
    }

    private MockCloud(HttpServer server) throws IOException {
        this.server = server;
        server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(threads);
        server.createContext("/", this::serve);
        server.start();
        on(LOGIN, token("admin", endpoint("public", "One", url() + NOVA)));
        on("GET /identity/v3", json(200, "{'version': {'id': 'v3.14'}}"));
        on("GET " + NOVA + "/", versions("2.1", "2.93"));
        on("GET /placement/", json(200, "{'versions': [{'min_version': '1.0', 'max_version': '1.39'}]}"));
    }

    String url() {
        return (server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:"
                + server.getAddress().getPort();
    }

    CloudConfig config(String... variablesAndValues) throws BadInput {
        var environment = new HashMap<>(Map.of(
                "OS_AUTH_URL",
                url() + "/identity",
                "OS_USERNAME",
                "tiercel",
                "OS_PASSWORD",
                PASSWORD,
                "OS_PROJECT_NAME",
                "ops"));
        for (int i = 0; i < variablesAndValues.length; i += 2) {
            environment.put(variablesAndValues[i], variablesAndValues[i + 1]);
        }
        return CloudConfig.load(null, environment, List.of());
    }

    /** Gives the answers in turn, and the last one from then on. */
    void on(String line, Answer... answers) {
        routes.put(line, new ArrayDeque<>(List.of(answers)));
    }

    List<Seen> calls(String line) {
        return seen.stream().filter(call -> call.line().equals(line)).toList();
    }

    Answer token(String role, String... novaEndpoints) {
        return token(role, "", novaEndpoints);
    }

    /** Of an application credential with one access rule. */
    Answer tokenAllowing(String method) {
        String rules = "'application_credential': {'access_rules': [{'method': '%s'}]},".formatted(method);
        return token("admin", rules, new String[] {endpoint("public", "One", url() + NOVA)});
    }

    private Answer token(String role, String moreFields, String[] novaEndpoints) {
        String body = """
                {'token': {'issued_at': '2001-01-01T00:00:00.000000Z', 'expires_at': '2001-01-01T01:00:00.000000Z',
                 'project': {'id': 'p1'}, 'roles': [{'name': '%s'}], %s
                 'catalog': [{'type': 'compute', 'endpoints': [%s]}, {'type': 'placement', 'endpoints': [%s]}]}}
                """.formatted(
                role, moreFields, String.join(",", novaEndpoints), endpoint("public", "One", url() + "/placement"));
        return exchange -> json(201, body, "X-Subject-Token", "secret-token-" + tokens.incrementAndGet())
                .give(exchange);
    }

    static String endpoint(String face, String region, String url) {
        return "{'interface': '%s', 'region_id': '%s', 'url': '%s'}".formatted(face, region, url);
    }

    static Answer versions(String min, String max) {
        return json(200, "{'version': {'id': 'v2.1', 'min_version': '%s', 'version': '%s'}}".formatted(min, max));
    }

    /** Single quotes stand for double ones. */
    static Answer json(int status, String body, String... headers) {
        return text(status, body.replace('\'', '"'), headers);
    }

    static Answer text(int status, String body, String... headers) {
        return exchange -> {
            for (int i = 0; i < headers.length; i += 2) {
                exchange.getResponseHeaders().add(headers[i], headers[i + 1]);
            }
            byte[] bytes = body.getBytes(UTF_8);
            exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
            exchange.getResponseBody().write(bytes);
        };
    }

    /** Begins an answer and never ends it. */
    static Answer stall() {
        return exchange -> {
            exchange.sendResponseHeaders(200, 100);
            exchange.getResponseBody().write('{');
            exchange.getResponseBody().flush();
            new CountDownLatch(1).await();
        };
    }

    static Answer hangUp() {
        return exchange -> {};
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            String line = exchange.getRequestMethod() + " " + exchange.getRequestURI();
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            seen.add(new Seen(
                    line,
                    exchange.getRequestHeaders(),
                    body,
                    exchange.getRemoteAddress().getPort()));
            next(line).give(exchange);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized Answer next(String line) {
        Deque<Answer> answers = routes.get(line);
        if (answers == null) {
            return text(404, "<html><h1>Not Found</h1></html>");
        }
        return answers.size() > 1 ? answers.pop() : answers.element();
    }

    @Override
    public void close() {
        threads.shutdownNow();
        server.stop(0);
    }
}
