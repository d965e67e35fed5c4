package org.tiercel.spy.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the kernel's files about processes. A read that fails gives nothing, and proves nothing. */
final class Proc {
    private static final int LONGEST = 128 * 1024;
    private static final Pattern UPTIME = Pattern.compile("(\\d{1,12}(\\.\\d+)?) ");

    private final Path root;
    private final String prefix;
    private final AtomicLong bootedAt = new AtomicLong(Long.MAX_VALUE);

    Proc(Path root) throws IOException {
        this.root = root;
        this.prefix = root + "/";
        if (!setClock()) {
            throw new IOException("cannot read " + root.resolve("uptime") + ": a spy needs Linux and its /proc");
        }
    }

    /** Milliseconds since boot, the scale of {@link Pid#start}. */
    long now() {
        return System.nanoTime() / 1_000_000 - bootedAt.get();
    }

    /** Never before the start of a process that exists. {@link #now} may lag by a tick, or by a suspension. */
    long afterEveryStart() {
        setClock();
        return now();
    }

    /** Catches up with time that the machine spent suspended. */
    boolean setClock() {
        String text = read(prefix + "uptime");
        Matcher seconds = UPTIME.matcher(text == null ? "" : text);
        if (!seconds.lookingAt()) {
            return false;
        }
        long uptime = Math.round(Double.parseDouble(seconds.group(1)) * 1000);
        bootedAt.accumulateAndGet(System.nanoTime() / 1_000_000 - uptime, Math::min);
        return true;
    }

    String bootId() throws IOException {
        return required("sys/kernel/random/boot_id");
    }

    String hostName() throws IOException {
        return required("sys/kernel/hostname");
    }

    private String required(String file) throws IOException {
        String text = read(prefix + file);
        if (text == null || text.isBlank()) {
            throw new IOException("cannot read " + prefix + file);
        }
        return text.strip();
    }

    /** The reader's own number, or 0 where it has none in this /proc. */
    int self() {
        return number(link(root.resolve("self")));
    }

    /** The number that was last given to a process or thread, or 0 if that is unknown. */
    int lastPid() {
        String text = read(prefix + "loadavg");
        return text == null
                ? 0
                : number(text.substring(text.lastIndexOf(' ') + 1).strip());
    }

    /** Sorted; empty if they cannot be listed. */
    int[] pids() {
        String[] names = root.toFile().list();
        return names == null
                ? new int[0]
                : Arrays.stream(names)
                        .mapToInt(Proc::number)
                        .filter(pid -> pid > 0)
                        .sorted()
                        .toArray();
    }

    boolean shows(int pid) {
        return new File(prefix + pid).exists();
    }

    @Nullable
    Stat stat(int pid) {
        String line = text(pid, "stat");
        try {
            return line == null ? null : Stat.parse(pid, line);
        } catch (IOException e) {
            return null;
        }
    }

    /** Null also where the number has passed to another process. */
    @Nullable
    Stat stat(Pid pid) {
        Stat stat = stat(pid.number());
        return stat != null && stat.pid().start() == pid.start() ? stat : null;
    }

    /** Whether it is seen to live. The opposite is no proof of an exit. */
    boolean lives(Pid pid) {
        Stat stat = stat(pid);
        return stat != null && !stat.dying();
    }

    @Nullable
    String text(int pid, String file) {
        return read(prefix + pid + "/" + file);
    }

    Path path(int pid, String file) {
        return root.resolve(pid + "/" + file);
    }

    /** Empty if it cannot be read. */
    static String link(Path link) {
        try {
            return Files.readSymbolicLink(link).toString();
        } catch (IOException e) {
            return "";
        }
    }

    /** The start of a file, with less garbage than the JDK's own ways leave. */
    static @Nullable String read(String file) {
        try (var in = new FileInputStream(file)) {
            byte[] bytes = new byte[512];
            int length = 0;
            for (int count; length < LONGEST && (count = in.read(bytes, length, bytes.length - length)) > 0; ) {
                length += count;
                if (length == bytes.length && length < LONGEST) {
                    bytes = Arrays.copyOf(bytes, length * 4);
                }
            }
            return new String(bytes, 0, length, UTF_8);
        } catch (IOException e) {
            return null;
        }
    }

    /** 0 for what is not a process's number. */
    static int number(String text) {
        if (text.isEmpty() || text.length() > 9) {
            return 0;
        }
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) < '0' || text.charAt(at) > '9') {
                return 0;
            }
        }
        return Integer.parseInt(text);
    }
}
