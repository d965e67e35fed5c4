package org.tiercel.app.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A main class of the tests, run in a process of its own so that it can be killed. */
final class ChildJvm implements AutoCloseable {
    private final Process process;
    private final Path output;

    ChildJvm(Path output, Map<String, String> variables, Class<?> main, String... arguments) throws IOException {
        this.output = output;
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx192m",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        command.addAll(List.of(arguments));
        var builder = new ProcessBuilder(command)
                .redirectError(output.toFile())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        builder.environment().keySet().removeAll(List.of("TIERCEL_LOG", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
        builder.environment().putAll(variables);
        process = builder.start();
    }

    long pid() {
        return process.pid();
    }

    /** Returns all of its standard error so far. */
    List<String> awaitLine(String line) throws IOException {
        await().atMost(Duration.ofMinutes(2))
                .until(() -> !process.isAlive() || Files.readAllLines(output).contains(line));
        var lines = Files.readAllLines(output);
        assertThat(lines).contains(line);
        return lines;
    }

    /** SIGKILL. */
    @Override
    public void close() {
        process.destroyForcibly();
        await().atMost(Duration.ofSeconds(30)).until(() -> !process.isAlive());
    }
}
