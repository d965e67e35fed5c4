package org.tiercel.spy.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** What must hold of the spy's readers of /proc for any input. Each returns whether it made something of it. */
public final class ProcInputs {
    private ProcInputs() {}

    public static boolean stat(String text) {
        Stat stat;
        try {
            stat = Stat.parse(7, text);
        } catch (IOException e) {
            return false;
        }
        assertThat(stat).isEqualTo(renamed(text));
        return true;
    }

    /** A process chooses its own name, which must not pass for its state. */
    private static Stat renamed(String text) {
        try {
            return Stat.parse(7, "7 (a) Z 1 (b" + text.substring(text.lastIndexOf(')')));
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    /** As the status, the control groups and each other file that the spy reads of a process or of the machine. */
    public static boolean files(byte[] input, Path folder) throws IOException {
        Path root = folder.resolve("proc");
        Files.createDirectories(root.resolve("7"));
        Path uptime = Files.writeString(root.resolve("uptime"), "1.00 1.00\n");
        var proc = new Proc(root);
        Path status = Files.write(root.resolve("7/status"), input);
        Files.write(root.resolve("7/cgroup"), input);
        Files.write(root.resolve("loadavg"), input);
        var pulse = new Pulse(new Machine(proc, folder.resolve("cgroup"), List.of(), Set.of()), new Pid(7, 0), true);
        pulse.take();
        Files.writeString(uptime, "100.00 1.00\n");
        proc.setClock();
        boolean read = pulse.take() != null;

        assertThat(proc.lastPid()).isNotNegative();
        PidFile.read(status, proc);
        Files.write(uptime, input);
        proc.setClock();
        return read;
    }

    /** The name goes on a command line, and must not pass for an option. */
    public static boolean cgroup(String text) {
        Supervisor supervisor = Supervisor.of(text);
        if (supervisor.kind() == Supervisor.Kind.NONE) {
            return false;
        }
        assertThat(supervisor.name()).matches("\\w[\\w:.@\\\\-]*");
        return true;
    }

    public static boolean commandLine(String text) {
        var line = CommandLine.parse(text);
        String service = Services.of(line);
        String server = GuestTitles.serverId(line, "c1");
        Services.isWorker(line);
        if (service != null) {
            assertThat(service).matches("[a-z0-9-]{1,60}");
        }
        if (server != null) {
            assertThat(server).matches("[0-9a-f-]{36}");
            assertThat(GuestTitles.isGuest(line)).isTrue();
        }
        return service != null || server != null;
    }
}
