package org.tiercel.app.drill;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;

/**
 * Sees that a drill is undone. On a signal, the thread that runs it is interrupted and waited for. After a kill, a
 * shell that has lost its pipe to this process runs {@code drill undo}.
 */
final class Deadman implements AutoCloseable {
    private static final String SCRIPT = "trap '' HUP INT TERM; read -r _ || exec \"$@\"";

    private final CountDownLatch over = new CountDownLatch(1);
    private final Process shell;
    private final Thread hook;

    private Deadman(Process shell, Runnable stopping) {
        this.shell = shell;
        Thread worker = Thread.currentThread();
        hook = new Thread(() -> {
            stopping.run();
            worker.interrupt();
            try {
                over.await();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        Runtime.getRuntime().addShutdownHook(hook);
    }

    static Deadman arm(Path config, Path dir, Runnable stopping) throws IOException {
        Files.createDirectories(dir);
        return new Deadman(
                new ProcessBuilder(
                                // A session of its own, for a kill of the whole group.
                                "setsid",
                                "/bin/sh",
                                "-c",
                                SCRIPT,
                                "tiercel-drill-deadman",
                                Path.of(System.getProperty("java.home"), "bin", "java")
                                        .toString(),
                                "-cp",
                                System.getProperty("java.class.path"),
                                "org.tiercel.app.Main",
                                "drill",
                                "undo",
                                "--config=" + config,
                                "--dir=" + dir)
                        .redirectErrorStream(true)
                        .redirectOutput(ProcessBuilder.Redirect.appendTo(
                                dir.resolve("undo.log").toFile()))
                        .start(),
                stopping);
    }

    @Override
    public void close() throws IOException {
        try (OutputStream pipe = shell.getOutputStream()) {
            pipe.write('\n');
        } finally {
            over.countDown();
            try {
                Runtime.getRuntime().removeShutdownHook(hook);
            } catch (IllegalStateException e) {
                // The hook runs, and has just been let go.
            }
        }
    }
}
