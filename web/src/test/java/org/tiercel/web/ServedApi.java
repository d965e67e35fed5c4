package org.tiercel.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.tiercel.bus.Json;
import org.tiercel.core.Directory;

/** A real server over a fake service. It is spoken to through a socket, which allows any header and any URL. */
abstract class ServedApi {
    final FakeService service = new FakeService();
    final FakeStacks stacks = new FakeStacks(service);
    final FakeSpot spot = new FakeSpot();
    final Metrics metrics = new Metrics();
    ApiServer server;
    volatile Instant now = FakeService.START;

    record Answer(int status, String headers, String body) {
        JsonNode json() throws IOException {
            assertThat(headers).containsIgnoringCase("content-type: application/json");
            return Json.MAPPER.readTree(body);
        }

        String error() throws IOException {
            return json().required("error").asText();
        }

        List<String> ids() throws IOException {
            return json().required("items")
                    .valueStream()
                    .map(item -> item.get("id").asText())
                    .toList();
        }
    }

    @BeforeEach
    void serve() throws IOException {
        server = start(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    }

    ApiServer start(InetSocketAddress address) throws IOException {
        return start(address, Access.OPEN, null);
    }

    ApiServer start(InetSocketAddress address, Access access, Directory directory) throws IOException {
        return ApiServer.start(
                address,
                access,
                new Backend(
                        service,
                        service,
                        service,
                        service,
                        () -> service.door,
                        directory,
                        () -> Optional.of(stacks),
                        () -> Optional.of(spot)),
                metrics,
                () -> now);
    }

    void restart(Access access, Directory directory) throws IOException {
        server.close();
        server = start(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), access, directory);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    Answer get(String target) throws IOException {
        return send("GET", target, "Host: localhost");
    }

    Answer post(String target) throws IOException {
        return send("POST", target, "Host: localhost");
    }

    Answer post(String target, String body, String... headers) throws IOException {
        return exchange("POST %s HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n%sContent-Length: %d\r\n\r\n%s"
                .formatted(
                        target,
                        Stream.of(headers).map(header -> header + "\r\n").collect(Collectors.joining()),
                        body.getBytes(UTF_8).length,
                        body));
    }

    Answer send(String method, String target, String... headers) throws IOException {
        return exchange(method + " " + target + " HTTP/1.1\r\nConnection: close\r\n" + String.join("\r\n", headers)
                + "\r\n\r\n");
    }

    Answer exchange(String request) throws IOException {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
            socket.setSoTimeout(20_000);
            socket.getOutputStream().write(request.getBytes(UTF_8));
            String[] parts = new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
            return new Answer(Integer.parseInt(parts[0].substring(9, 12)), parts[0], parts[1]);
        }
    }
}
