package org.tiercel.lab.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** {@code ./tiercel}, as an operator runs it: a process of its own, known only by its output and its API. */
final class Tiercel implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(2);
    static final ObjectMapper JSON = new ObjectMapper();

    private static final Path LAUNCHER = Path.of(System.getProperty("tiercel.root"), "tiercel");
    private static final Pattern URL = Pattern.compile("(?:API|console) at (http://\\S+)");
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    record Result(int status, String output) {}

    private final Path folder;
    private final Map<String, String> environment;
    private final Path log;
    private volatile Process process;
    private String url;

    Tiercel(Path folder, Map<String, String> environment) {
        this.folder = folder;
        this.environment = environment;
        log = folder.resolve("tiercel.log");
    }

    void launch(String... arguments) throws IOException {
        process = builder(arguments)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
    }

    /** Starts a command that serves the API, and waits until it does. */
    void serve(String... arguments) throws IOException {
        int before = log().length();
        launch(arguments);
        await().atMost(PATIENCE).until(() -> {
            boolean alive = process.isAlive();
            var match = URL.matcher(log().substring(before));
            url = match.find() ? match.group(1) : null;
            assertThat(alive || url != null).as(log()).isTrue();
            return url != null;
        });
    }

    /** Returns how long it took to become ready. */
    Duration run() throws IOException {
        Instant began = Instant.now();
        serve("run");
        awaitReady();
        return Duration.between(began, Instant.now());
    }

    void awaitReady() {
        await().atMost(PATIENCE).until(() -> get("/-/ready").statusCode() == 200);
    }

    /** Another process of {@code ./tiercel}, which finds this one by TIERCEL_URL. */
    Tiercel beside(Path otherFolder) {
        var variables = Map.of("TIERCEL_URL", url, "HOME", otherFolder.toString());
        return new Tiercel(otherFolder, variables);
    }

    String url() {
        return url;
    }

    Result command(String... arguments) throws Exception {
        Path output = Files.createTempFile(folder, "command", ".txt");
        var command = builder(arguments).redirectOutput(output.toFile()).start();
        try {
            command.getOutputStream().close();
            int status =
                    command.onExit().get(PATIENCE.toSeconds(), TimeUnit.SECONDS).exitValue();
            return new Result(status, Files.readString(output));
        } finally {
            command.destroyForcibly();
        }
    }

    private ProcessBuilder builder(String... arguments) {
        var command = Stream.concat(Stream.of(LAUNCHER.toString()), Stream.of(arguments))
                .toList();
        var builder = new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("OS_") || name.startsWith("TIERCEL_"));
        builder.environment().putAll(environment);
        if (url != null) {
            builder.environment().put("TIERCEL_URL", url);
        }
        return builder;
    }

    HttpResponse<String> get(String path) throws IOException, InterruptedException {
        var request =
                HttpRequest.newBuilder(URI.create(url + path)).timeout(PATIENCE).build();
        return HTTP.send(request, HttpResponse.BodyHandlers.ofString());
    }

    HttpResponse<String> signIn(String user, String password) throws IOException, InterruptedException {
        var body = HttpRequest.BodyPublishers.ofString(
                JSON.writeValueAsString(Map.of("user", user, "password", password)));
        return HTTP.send(
                HttpRequest.newBuilder(URI.create(url + "/api/v1/session"))
                        .timeout(PATIENCE)
                        .POST(body)
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    List<JsonNode> list(String path) throws IOException, InterruptedException {
        var response = get("/api/v1/" + path);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return StreamSupport.stream(JSON.readTree(response.body()).path("items").spliterator(), false)
                .toList();
    }

    /** The findings or the repairs of one subject, newest first. */
    List<JsonNode> about(String path, String subjectId) throws IOException, InterruptedException {
        return list(path).stream()
                .filter(item -> item.at("/subject/id").asText().equals(subjectId))
                .toList();
    }

    /** Waits for a finding or a repair of the subject whose field has this value. */
    JsonNode awaitOne(String path, String subjectId, String field, String value) {
        var found = new AtomicReference<JsonNode>();
        await().atMost(PATIENCE).pollInterval(Duration.ofMillis(200)).untilAsserted(() -> {
            var items = about(path, subjectId);
            assertThat(items)
                    .extracting(item -> item.path(field).asText())
                    .as("%s of %s", path, subjectId)
                    .contains(value);
            found.set(items.stream()
                    .filter(item -> item.path(field).asText().equals(value))
                    .findFirst()
                    .orElseThrow());
        });
        return found.get();
    }

    String log() throws IOException {
        return Files.exists(log) ? new String(Files.readAllBytes(log), UTF_8) : "";
    }

    /** {@code kill -9}. */
    boolean isAlive() {
        return process.isAlive();
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** {@code kill}, which must be enough. */
    void stop() throws InterruptedException {
        process.destroy();
        assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
    }

    @Override
    public void close() {
        if (process != null) {
            kill();
        }
    }
}
