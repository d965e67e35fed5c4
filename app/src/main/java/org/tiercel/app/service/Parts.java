package org.tiercel.app.service;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Words;

/** Things to close, the last one first. */
public final class Parts implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Parts.class);

    private final Deque<AutoCloseable> open = new ArrayDeque<>();

    /** Closed when the process is told to end, too. */
    public static Parts untilExit() {
        var parts = new Parts();
        Runtime.getRuntime().addShutdownHook(new Thread(parts::close, "shutdown"));
        return parts;
    }

    public synchronized <T extends AutoCloseable> T add(T part) {
        open.push(part);
        return part;
    }

    /** A new folder, which is deleted on closing. */
    public Path temporaryFolder() throws IOException {
        Path folder = Files.createTempDirectory("tiercel");
        add(() -> {
            try (var files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.deleteIfExists(file);
                }
            }
        });
        return folder;
    }

    @Override
    public synchronized void close() {
        while (!open.isEmpty()) {
            try {
                open.pop().close();
            } catch (Exception e) {
                LOG.warn("A part did not stop cleanly: {}", Words.cause(e));
            }
        }
    }
}
