package org.tiercel.drill.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.tiercel.core.Words;

/** Runs one command of a provider, to its end or its deadline. */
final class Shell {
    private static final Duration DEADLINE = Duration.ofMinutes(10);
    private static final int MOST_BYTES = 4 << 20;

    private Shell() {}

    static String run(Hook hook, ProcessBuilder command) throws IOException {
        // Files, because a service that it starts would hold a pipe open.
        Path output = Files.createTempFile("tiercel-drill", ".out");
        Path errors = Files.createTempFile("tiercel-drill", ".err");
        try {
            Process process = command.redirectOutput(output.toFile())
                    .redirectError(errors.toFile())
                    .start();
            process.getOutputStream().close();
            // Not cut short by an interrupt, which could leave a service half started.
            Process ended = process.onExit()
                    .completeOnTimeout(null, DEADLINE.toSeconds(), TimeUnit.SECONDS)
                    .join();
            if (ended == null) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
                throw new IOException("The hook %s did not end in %s".formatted(Words.of(hook), Words.of(DEADLINE)));
            }
            if (process.exitValue() != 0) {
                throw new IOException("The hook %s exited with %d: %s"
                        .formatted(Words.of(hook), process.exitValue(), Words.shorten(text(errors), 400)));
            }
            return text(output);
        } finally {
            Files.delete(output);
            Files.delete(errors);
        }
    }

    private static String text(Path file) throws IOException {
        try (var in = new FileInputStream(file.toFile())) {
            return new String(in.readNBytes(MOST_BYTES), UTF_8).strip();
        }
    }
}
