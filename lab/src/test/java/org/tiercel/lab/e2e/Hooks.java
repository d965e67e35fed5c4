package org.tiercel.lab.e2e;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** A webhook receiver that notes when each message came. */
final class Hooks implements AutoCloseable {
    record Hook(Instant at, String signature, JsonNode body) {}

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final List<Hook> received = new CopyOnWriteArrayList<>();

    Hooks() throws IOException {
        server.createContext("/", exchange -> {
            String signature = exchange.getRequestHeaders().getFirst("webhook-signature");
            received.add(new Hook(Instant.now(), signature, Tiercel.JSON.readTree(exchange.getRequestBody())));
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/hook";
    }

    List<Hook> received() {
        return received;
    }

    void forget() {
        received.clear();
    }

    /** @param kind of the finding or the repair */
    Hook awaitOne(String type, String kind, String subjectId) {
        return await("the webhook %s for %s of %s".formatted(type, kind, subjectId))
                .atMost(Tiercel.PATIENCE)
                .until(
                        () -> received.stream()
                                .filter(hook -> hook.body()
                                                .path("type")
                                                .asText()
                                                .equals(type)
                                        && hook.body().at("/data/kind").asText().equals(kind)
                                        && hook.body()
                                                .at("/data/subject/id")
                                                .asText()
                                                .equals(subjectId))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
