package org.tiercel.spy.watch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Words;

/**
 * Runs other programs, without a shell. Their output goes to a file: a daemon that inherited a pipe would keep its
 * reader waiting, and be killed by SIGPIPE once the reader left.
 */
public final class Commands {
    /** @param problem null if it worked */
    public record Result(@Nullable String problem, String output) {}

    private static final String ENDING = ".out";
    private static final int LARGEST_OUTPUT = 64 * 1024;
    private static final int LOOK_MILLIS = 50;

    private final List<Path> path;
    private final Path folder;

    Commands(List<Path> path, Path folder) {
        this.path = path;
        this.folder = folder;
    }

    /** @param folder for their output */
    public static Commands onPath(Path folder) {
        return new Commands(Machine.searchPath(), folder);
    }

    @Nullable
    Path find(String program) {
        Stream<File> places = program.contains("/")
                ? Stream.of(new File(program))
                : path.stream().map(in -> new File(in.toFile(), program));
        return places.filter(file -> file.isFile() && file.canExecute())
                .findFirst()
                .map(File::toPath)
                .orElse(null);
    }

    /**
     * @param name of its output, which no other running command has
     * @param served whether the command, given its process's number, has done its job and is to be left running
     */
    public Result run(List<String> command, String name, Duration deadline, LongPredicate served)
            throws InterruptedException {
        Path program = find(command.get(0));
        // Only the program is named, because its arguments may hold a password.
        String title = Words.printable(command.get(0));
        if (program == null) {
            return new Result(title + " is not a program that the spy can run", "");
        }
        var words = new ArrayList<>(command);
        words.set(0, program.toString());
        File output = folder.resolve(URLEncoder.encode(name, UTF_8) + ENDING).toFile();
        Process process;
        try {
            var builder = new ProcessBuilder(words);
            // The launcher's thrift is the spy's own, and would slow a service that inherited it.
            builder.environment().keySet().removeIf(variable -> variable.startsWith("MALLOC_"));
            process = builder.redirectInput(new File("/dev/null"))
                    .redirectErrorStream(true)
                    .redirectOutput(sink(output))
                    .start();
        } catch (IOException e) {
            return new Result(title + " could not be started: " + Words.cause(e), "");
        }
        long end = System.nanoTime() + deadline.toNanos();
        while (!process.waitFor(LOOK_MILLIS, TimeUnit.MILLISECONDS)) {
            trim(output);
            if (served.test(process.pid())) {
                return new Result(null, "");
            }
            if (System.nanoTime() - end >= 0) {
                // Not its children, among which the service may be.
                process.destroyForcibly();
                return new Result(title + " did not end within " + Words.of(deadline), "");
            }
        }
        String text = requireNonNullElse(Proc.read(output.toString()), "");
        trim(output);
        int status = process.exitValue();
        return new Result(status == 0 ? null : title + " exited with status " + status, text);
    }

    /** A full disk must not prevent a restart. */
    private static ProcessBuilder.Redirect sink(File output) {
        try {
            Files.write(output.toPath(), new byte[0]);
            return ProcessBuilder.Redirect.appendTo(output);
        } catch (IOException e) {
            return ProcessBuilder.Redirect.DISCARD;
        }
    }

    /** Bounds what daemons go on writing to the output that they inherited. */
    void trimAll() {
        File[] outputs = folder.toFile().listFiles((in, name) -> name.endsWith(ENDING));
        for (File output : requireNonNullElse(outputs, new File[0])) {
            trim(output);
        }
    }

    private static void trim(File output) {
        if (output.length() > LARGEST_OUTPUT) {
            try (var file = new RandomAccessFile(output, "rw")) {
                file.setLength(0);
            } catch (IOException e) {
                LoggerFactory.getLogger(Commands.class).debug("Cannot empty {}", output, e);
            }
        }
    }
}
