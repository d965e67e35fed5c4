package org.tiercel.trials;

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
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** {@code tiercel demo} as a process, on a free port, known only by its output and its API. */
public final class Demo implements AutoCloseable {
    public static final Duration PATIENCE = Duration.ofMinutes(3);

    private static final Pattern URL = Pattern.compile("https?://127\\.0\\.0\\.1:\\d+(?=\\D)");
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final Process process;
    private final Path log;
    private String url;

    private Demo(Process process, Path log) {
        this.process = process;
        this.log = log;
    }

    /** Returns once it is ready. */
    public static Demo start(Path folder, String... arguments) throws IOException {
        return start(Tools.ROOT.resolve("tiercel"), folder, arguments);
    }

    public static Demo start(Path launcher, Path folder, String... arguments) throws IOException {
        var command = new ArrayList<>(List.of(launcher.toString(), "demo", "--port", "0"));
        command.addAll(List.of(arguments));
        Path log = Files.createTempFile(folder, "demo", ".log");
        var builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        var demo = new Demo(Tools.withoutSettings(builder).start(), log);
        try {
            await().atMost(PATIENCE).until(demo::isReady);
            return demo;
        } catch (RuntimeException | AssertionError e) {
            demo.close();
            throw e;
        }
    }

    private boolean isReady() throws IOException, InterruptedException {
        assertThat(process.isAlive()).as(log()).isTrue();
        var match = URL.matcher(log());
        url = match.find() ? match.group() : null;
        return url != null && get("/-/ready").statusCode() == 200;
    }

    /** With no slash at its end. */
    public String url() {
        return url;
    }

    /** Such as STOP or CONT. */
    public void signal(String name) throws IOException, InterruptedException {
        Tools.succeed(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()));
    }

    public String log() throws IOException {
        return new String(Files.readAllBytes(log), UTF_8);
    }

    public HttpResponse<String> get(String path) throws IOException, InterruptedException {
        return HTTP.send(
                HttpRequest.newBuilder(URI.create(url + path)).timeout(PATIENCE).build(),
                HttpResponse.BodyHandlers.ofString());
    }

    public HttpResponse<String> post(String path) throws IOException, InterruptedException {
        return HTTP.send(
                HttpRequest.newBuilder(URI.create(url + path))
                        .timeout(PATIENCE)
                        .POST(HttpRequest.BodyPublishers.noBody())
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    /** @param path under {@code /api/v1/} */
    public List<JsonNode> list(String path) throws IOException, InterruptedException {
        var response = get("/api/v1/" + path);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return new ObjectMapper()
                .readTree(response.body())
                .path("items")
                .valueStream()
                .toList();
    }

    /** A plain kill first, so that it deletes its temporary data. */
    @Override
    public void close() {
        process.destroy();
        process.onExit().completeOnTimeout(process, 30, TimeUnit.SECONDS).join();
        process.destroyForcibly();
    }
}
