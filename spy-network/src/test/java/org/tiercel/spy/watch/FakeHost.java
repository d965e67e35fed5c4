package org.tiercel.spy.watch;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A /proc of plain files, with a clock that can be put forward. Its numbers are above any that Linux gives out. */
final class FakeHost {
    static final String NAME = "node-7";

    final Path root;
    final Machine machine;
    private final Path proc;
    private int last = 5_000_000;
    private long ticks = 1000;
    final Fake spy;

    /** Set up by its methods, and shown by {@link #run}. */
    final class Fake {
        final int pid = ++last;
        private long start = ++ticks;
        private String[] words;
        private int parent;
        private int session = pid;
        private long stack = pid * 4096L;
        private int flags;
        private char state = 'S';
        private int threads = 1;
        private int status;
        private int switches;
        private String cgroup = "0::/\n";

        private Fake(String... words) {
            this.words = words;
        }

        Fake under(Fake other) {
            parent = other.pid;
            return this;
        }

        Fake in(String path) {
            cgroup = (path.startsWith("/") ? "0::" + path : path) + "\n";
            return this;
        }

        /** While the spy's clock stood still, so that only the kernel knows the time. */
        Fake bornAtUptime(int seconds) throws IOException {
            start = seconds * 100L;
            write(proc.resolve("uptime"), seconds + ".00 1.00\n");
            return this;
        }

        /** As a reader without the right to inspect it sees it. */
        Fake secret() {
            stack = 0;
            return this;
        }

        Fake fork(String... title) {
            var child = new Fake(title.length == 0 ? words : title).under(this);
            child.session = session;
            child.stack = stack;
            child.cgroup = cgroup;
            child.flags = 0x40;
            return child;
        }

        Fake file(String path, String content) throws IOException {
            write(inside(path), content);
            return this;
        }

        Path inside(String path) {
            return at("root" + path);
        }

        Path at(String file) {
            return proc.resolve(pid + "/" + file);
        }

        Fake run() throws IOException {
            Files.createDirectories(at("root"));
            write(at("cmdline"), state == 'Z' ? "" : String.join("\0", words) + "\0");
            write(at("cgroup"), cgroup);
            write(
                    at("status"),
                    "Name:\tx\nState:\t%c (x)\nvoluntary_ctxt_switches:\t%d\nnonvoluntary_ctxt_switches:\t9\n"
                            .formatted(state, switches));
            Object[] fields = new Object[53];
            Arrays.fill(fields, 0);
            fields[1] = pid;
            fields[2] = "(a) Z (b)";
            fields[3] = state;
            fields[4] = parent;
            fields[6] = session;
            fields[9] = flags;
            fields[20] = threads;
            fields[22] = start;
            fields[28] = stack;
            fields[52] = status;
            write(
                    at("stat"),
                    Arrays.stream(fields).skip(1).map(String::valueOf).collect(Collectors.joining(" ", "", "\n")));
            return this;
        }

        void becomes(String... title) throws IOException {
            words = title;
            run();
        }

        void shows(char newState, int newSwitches) throws IOException {
            state = newState;
            switches = newSwitches;
            run();
        }

        void exits(int waitStatus) throws IOException {
            status = waitStatus;
            threads = 1;
            shows('Z', switches);
        }

        void losesMainThread() throws IOException {
            threads = 3;
            shows('Z', switches);
        }

        void passesItsNumberTo(String... title) throws IOException {
            start = ++ticks;
            becomes(title);
        }

        void vanishes() throws IOException {
            Files.move(at(""), root.resolve("gone-" + pid));
        }
    }

    FakeHost(Path root) throws IOException {
        this.root = root;
        proc = root.resolve("proc");
        write(proc.resolve("uptime"), "100.00 1.00\n");
        write(proc.resolve("sys/kernel/hostname"), NAME + "\n");
        boot("boot-1");
        spy = process("java", "org.tiercel.app.Main", "spy")
                .in("/system.slice/tiercel-spy.service")
                .run();
        Files.createSymbolicLink(proc.resolve("self"), Path.of(String.valueOf(spy.pid)));
        machine = new Machine(new Proc(proc), root.resolve("cgroup"), List.of(root.resolve("bin")), Set.of());
    }

    Fake process(String... words) {
        return new Fake(words);
    }

    Fake service(String name, String... arguments) {
        return process(Stream.concat(Stream.of("/usr/bin/python3", "/usr/bin/" + name), Stream.of(arguments))
                .toArray(String[]::new));
    }

    void boot(String id) throws IOException {
        write(proc.resolve("sys/kernel/random/boot_id"), id + "\n");
    }

    void pass(Duration time) throws IOException {
        write(proc.resolve("uptime"), (machine.proc().now() + time.toMillis()) / 1000.0 + " 1.00\n");
        machine.proc().setClock();
    }

    /** A program that notes its arguments for {@link #calls}, and then runs the script. */
    void program(String name, String script) throws IOException {
        Path file = root.resolve("bin/" + name);
        write(file, "#!/bin/sh\necho \"%s $*\" >> '%s'\n%s\n".formatted(name, root.resolve("calls"), script));
        assertThat(file.toFile().setExecutable(true)).isTrue();
    }

    List<String> calls() throws IOException {
        return Files.exists(root.resolve("calls")) ? Files.readAllLines(root.resolve("calls")) : List.of();
    }

    void write(Path file, String content) throws IOException {
        Files.createDirectories(file.getParent());
        Files.move(Files.writeString(root.resolve("draft"), content), file, ATOMIC_MOVE);
    }
}
