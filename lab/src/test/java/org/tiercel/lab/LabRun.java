package org.tiercel.lab;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assumptions;

/** The lab's life during one run of the tests, or the reason why it has none. */
final class LabRun implements AutoCloseable {
    /** The first start downloads and sets up a whole cloud. */
    private static final Duration TO_START = Duration.ofMinutes(20);

    private static final Duration TO_STOP = Duration.ofSeconds(100);

    private @Nullable Lab lab;
    private String obstacle = "";
    private boolean oursToStop;

    LabRun() {
        try {
            checkMachine();
            if (!Boolean.getBoolean("lab.keep")) {
                start();
            }
            var started = new Lab();
            started.nova().computeIsUp("compute-1"); // Throws if a lab that was to be kept is not up.
            lab = started;
        } catch (IOException | RuntimeException e) {
            obstacle = "The lab cannot run: " + e.getMessage();
            System.err.println(obstacle);
        }
    }

    Lab lab() {
        if (lab != null) {
            return lab;
        }
        if (Boolean.parseBoolean(System.getenv("CI"))) {
            throw new AssertionError(obstacle);
        }
        return Assumptions.abort(obstacle);
    }

    private static void checkMachine() throws IOException {
        Path release = Path.of("/etc/os-release");
        if (!Files.exists(release)
                || !Files.readAllLines(release).containsAll(List.of("ID=debian", "VERSION_ID=\"12\""))) {
            throw new IOException("it needs Debian 12");
        }
        if (!Files.isExecutable(Path.of("/usr/bin/python3"))) {
            throw new IOException("it needs /usr/bin/python3");
        }
    }

    private synchronized void start() {
        oursToStop = true;
        Runtime.getRuntime().addShutdownHook(new Thread(this::abandon, "lab-down"));
        System.err.println("Starting the lab. The first time, this takes a few minutes.");
        Lab.execute(TO_START, "reset");
    }

    /** A lab command that still runs could start services behind the back of {@code down}. */
    private void abandon() {
        ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly);
        close();
    }

    @Override
    public synchronized void close() {
        if (oursToStop) {
            oursToStop = false;
            Lab.execute(TO_STOP, "down");
        }
    }
}
