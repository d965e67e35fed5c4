package org.tiercel.lab.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A process that stands for a machine: it can be killed and started again, and frozen and thawed. */
public final class Machine {
    private final String name;
    private final Path folder;
    private final ProcessBuilder builder;
    private volatile Process process;

    Machine(Path folder, List<String> command, Map<String, String> environment) throws IOException {
        this.folder = Files.createDirectories(folder);
        name = folder.getFileName().toString();
        builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log().toFile()));
        builder.environment().keySet().removeIf(key -> key.startsWith("OS_") || key.startsWith("TIERCEL_"));
        builder.environment().putAll(environment);
    }

    Path folder() {
        return folder;
    }

    public Path log() {
        return folder.resolve(name + ".log");
    }

    long pid() {
        return process == null ? 0 : process.pid();
    }

    public void start() throws IOException {
        process = builder.start();
    }

    int awaitExit() {
        return process.onExit().join().exitValue();
    }

    /** {@code kill -9}. */
    public void kill() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    public void freeze() {
        signal("STOP");
    }

    public void thaw() {
        signal("CONT");
    }

    private void signal(String signal) {
        try {
            new ProcessBuilder("sh", "-c", "kill -" + signal + " " + process.pid())
                    .start()
                    .onExit()
                    .join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
