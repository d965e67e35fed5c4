package org.tiercel.trials;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Prometheus or Alertmanager, on a free port of loopback. */
record Server(Process process, String url) implements AutoCloseable {
    private static final Pattern LISTENING =
            Pattern.compile("msg=\"Listening on\".* address=(127\\.0\\.0\\.1:[1-9]\\d*)\\s");

    static Server start(String name, Path folder, String config, String... arguments) throws Exception {
        Path log = folder.resolve(name + ".log");
        var command = new ArrayList<>(List.of(
                Tools.find(name),
                "--web.listen-address=127.0.0.1:0",
                "--config.file=" + Files.writeString(folder.resolve(name + ".yml"), config)));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            await().atMost(Demo.PATIENCE)
                    .until(() -> !process.isAlive()
                            || LISTENING.matcher(Files.readString(log)).find());
            assertThat(Files.readString(log)).containsPattern(LISTENING);
            return new Server(
                    process,
                    "http://"
                            + LISTENING
                                    .matcher(Files.readString(log))
                                    .results()
                                    .findFirst()
                                    .orElseThrow()
                                    .group(1));
        } catch (RuntimeException e) {
            process.destroyForcibly();
            throw e;
        }
    }

    /** Missing while the server is starting. */
    JsonNode get(String path) throws IOException {
        var connection = (HttpURLConnection) URI.create(url + path).toURL().openConnection();
        connection.setReadTimeout(30_000);
        return connection.getResponseCode() == 200
                ? new ObjectMapper().readTree(connection.getInputStream())
                : MissingNode.getInstance();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
