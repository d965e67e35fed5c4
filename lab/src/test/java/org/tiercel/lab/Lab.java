package org.tiercel.lab;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.tiercel.core.Words;
import org.yaml.snakeyaml.Yaml;

/** The real OpenStack under {@code lab/}, steered by its own command. Tests get it from {@link LabExtension}. */
public final class Lab {
    public static final List<String> COMPUTES = List.of("compute-1", "compute-2", "compute-3");

    private static final Path COMMAND = Path.of(System.getProperty("tiercel.root"), "lab", "lab");
    private static final Duration DEADLINE = Duration.ofMinutes(3);
    private static final Pattern EXPORT = Pattern.compile("^export (\\w+)=(?:'(.*)'|(.*))$", Pattern.MULTILINE);

    private final Map<String, String> environment;
    private final Nova admin;
    private final Nova demo;

    /** The lab must be up. */
    Lab() {
        environment = EXPORT.matcher(execute(DEADLINE, "env"))
                .results()
                .collect(Collectors.toUnmodifiableMap(
                        line -> line.group(1),
                        line -> line.group(2) == null
                                ? line.group(3)
                                : line.group(2).replace("'\"'\"'", "'")));
        admin = new Nova(login("lab"));
        demo = new Nova(login("lab-demo"));
    }

    /** Runs {@code lab/lab} and returns what it printed; a failure shows that, and its errors. */
    public String run(String... arguments) {
        return execute(DEADLINE, arguments);
    }

    /** Runs a line that Tiercel printed, such as {@code openstack …}, whose words may be in single quotes. */
    public String type(String line) {
        return run(Stream.of(line.strip().split(" (?=(?:[^']*'[^']*')*[^']*$)", -1))
                .map(word -> word.replace("'", ""))
                .toArray(String[]::new));
    }

    public String authUrl() {
        return login("lab").get("OS_AUTH_URL");
    }

    /** What {@code lab env} exports: OS_CLOUD, OS_CLIENT_CONFIG_FILE, LAB_BUS_URL and LAB_HOME. */
    public Map<String, String> environment() {
        return environment;
    }

    public String busUrl() {
        return environment.get("LAB_BUS_URL");
    }

    /** The host of each guest that really runs, by its server's id. For a server that runs twice, both: {@code a+b}. */
    public Map<String, String> guests() {
        return run("guests")
                .lines()
                .map(line -> line.split(" ", -1))
                .collect(Collectors.toUnmodifiableMap(words -> words[1], words -> words[0], (a, b) -> a + "+" + b));
    }

    /** Empty for a service that is stopped. */
    public Optional<ProcessHandle> process(String service) {
        return run("status")
                .lines()
                .map(line -> line.split(" +", -1))
                .filter(words -> words[0].equals(service) && !words[1].equals("stopped"))
                .findFirst()
                .flatMap(words -> ProcessHandle.of(Long.parseLong(words[1])));
    }

    public Path home() {
        return Path.of(environment.get("LAB_HOME"));
    }

    /** A compute whose call to the conductor was lost waits a minute for the answer, holding locks and reports. */
    public void restartComputes() {
        COMPUTES.stream()
                .map(host -> CompletableFuture.runAsync(() -> run("restart", host), job -> new Thread(job).start()))
                .toList()
                .forEach(CompletableFuture::join);
        run("up");
    }

    /** As the administrator. */
    public Nova nova() {
        return admin;
    }

    /** As a plain member of another project. */
    public Nova novaAsDemo() {
        return demo;
    }

    /** A cloud of the lab's clouds.yaml, as OS_* variables. */
    private Map<String, String> login(String cloud) {
        try (Reader file = Files.newBufferedReader(Path.of(environment.get("OS_CLIENT_CONFIG_FILE")))) {
            Object settings = new Yaml().load(file);
            JsonNode tree = new ObjectMapper().valueToTree(settings);
            return tree.at("/clouds/" + cloud + "/auth").properties().stream()
                    .collect(Collectors.toUnmodifiableMap(
                            field -> "OS_" + field.getKey().toUpperCase(Locale.ROOT),
                            field -> field.getValue().asText()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String execute(Duration deadline, String... arguments) {
        var command = new ArrayList<>(List.of(COMMAND.toString()));
        command.addAll(List.of(arguments));
        try {
            // Files, because the services that a command starts would hold a pipe open.
            Path output = Files.createTempFile("lab", ".out");
            Path errors = Files.createTempFile("lab", ".err");
            try {
                Process process = new ProcessBuilder(command)
                        .redirectOutput(output.toFile())
                        .redirectError(errors.toFile())
                        .start();
                boolean ended = awaitOrKill(process, deadline);
                if (ended && process.exitValue() == 0) {
                    return Files.readString(output).strip();
                }
                throw new IllegalStateException("lab %s %s:%n%s%s"
                        .formatted(
                                String.join(" ", arguments),
                                ended ? "exited with " + process.exitValue() : "did not end in " + Words.of(deadline),
                                Files.readString(output),
                                Files.readString(errors)));
            } finally {
                Files.delete(output);
                Files.delete(errors);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean awaitOrKill(Process process, Duration deadline) {
        try {
            return process.waitFor(deadline.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted while waiting for the lab", e);
        } finally {
            process.destroyForcibly();
        }
    }
}
