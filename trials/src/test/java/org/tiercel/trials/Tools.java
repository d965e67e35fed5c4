package org.tiercel.trials;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Finds the programs of others, and runs commands. */
public final class Tools {
    public static final Path ROOT =
            Path.of(System.getProperty("tiercel.root")).toAbsolutePath().normalize();

    private static final int CANNOT_BE_HAD = 3;
    private static final Duration PATIENCE = Duration.ofMinutes(15);

    public record Result(int status, String out, String err) {}

    private Tools() {}

    /** Installs it if need be. Where it cannot be had the test skips, or with {@code CI=true} fails. */
    public static String find(String name) throws IOException, InterruptedException {
        Result result = run(new ProcessBuilder(ROOT.resolve("trials/tool").toString(), name));
        assumeFalse(result.status() == CANNOT_BE_HAD && !"true".equals(System.getenv("CI")), result.err());
        assertThat(result.status()).as(result.err()).isZero();
        return result.out().strip();
    }

    public static Result run(ProcessBuilder command) throws IOException, InterruptedException {
        Path out = Files.createTempFile("trial", ".out");
        Path err = Files.createTempFile("trial", ".err");
        Process process = withoutSettings(command)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        try {
            process.getOutputStream().close();
            assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                    .as("%s ended", command.command())
                    .isTrue();
            return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
        } finally {
            process.destroyForcibly();
            Files.delete(out);
            Files.delete(err);
        }
    }

    /** Returns its standard output. */
    public static String succeed(ProcessBuilder command) throws IOException, InterruptedException {
        Result result = run(command);
        assertThat(result.status())
                .as("%s%n%s%s", command.command(), result.out(), result.err())
                .isZero();
        return result.out();
    }

    /** A developer's own cloud and Tiercel must not be reached. What the test itself has set stays. */
    static ProcessBuilder withoutSettings(ProcessBuilder command) {
        System.getenv().forEach((name, value) -> {
            if (name.startsWith("OS_") || name.startsWith("TIERCEL_")) {
                command.environment().remove(name, value);
            }
        });
        return command;
    }
}
