package org.tiercel.app.spy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.app.Exit;
import org.tiercel.app.Main;
import org.tiercel.bus.Json;
import org.tiercel.core.spy.LocalDoor;

class SpyCommandTest {
    private final StringWriter printed = new StringWriter();

    @Test
    void checksWithoutTouchingAnything(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("spy.yaml"), "data-dir: data\nrestart: {libvirt: true}");

        assertThat(run("--check", "--config", file.toString(), "--host", "compute-1"))
                .isEqualTo(Exit.SUCCESS);
        assertThat(printed.toString()).contains("is valid", "compute-1", "restarts   libvirt");
        assertThat(folder.resolve("data")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"http://tiercel.example:9474", "http://192.0.2.1:9474", "http://me:secret@127.0.0.1:9474"})
    void withoutAPassOnlyLoopbackWillDo(String url) {
        assertThat(run("--check", "--host", "compute-1", "--url", url)).isEqualTo(Exit.BAD_INPUT);
        assertThat(printed.toString()).contains("tiercel enrol").doesNotContain("secret");
    }

    @Test
    void asksTheServiceForItsDoor() throws Exception {
        var door = new LocalDoor("127.0.0.1:1", "tiercel", "/trust");

        assertThat(ask(200, new String(Json.bytes(door), UTF_8))).isEqualTo(door);
        assertThatThrownBy(() -> ask(503, "{\"error\": \"still starting\"}")).hasMessageContaining("still starting");
        assertThatThrownBy(() -> ask(200, "<html>")).hasMessageContaining("not Tiercel");
    }

    private static LocalDoor ask(int status, String body) throws Exception {
        var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/api/v1/spy-door", exchange -> {
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(body.getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        try {
            return new DoorClient("localhost:" + server.getAddress().getPort() + "/", "--url").ask();
        } finally {
            server.stop(0);
        }
    }

    private int run(String... options) {
        var out = new PrintWriter(printed, true);
        return Main.commandLine()
                .setOut(out)
                .setErr(out)
                .execute(Stream.concat(Stream.of("spy"), Stream.of(options)).toArray(String[]::new));
    }
}
