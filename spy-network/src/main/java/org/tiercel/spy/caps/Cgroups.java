package org.tiercel.spy.caps;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.tiercel.spy.watch.Guest;

/**
 * Limits the control group that a guest already has to itself, in version 1 or 2. It makes no group and moves no
 * process.
 *
 * @param proc where {@code /proc} is
 */
record Cgroups(Path proc) implements Throttle {
    private static final String BOTH = "cpu.max";
    private static final String QUOTA = "cpu.cfs_quota_us";
    private static final String PERIOD = "cpu.cfs_period_us";
    private static final Pattern PARENT = Pattern.compile("(?m)^PPid:\\s*(\\d+)$");
    private static final int GENERATIONS = 8;

    @Override
    public Bandwidth read(Guest guest) throws IOException {
        Path group = group(guest);
        String[] words = Files.exists(group.resolve(BOTH))
                ? text(group.resolve(BOTH)).split(" ", 2)
                : new String[] {text(group.resolve(QUOTA)), text(group.resolve(PERIOD))};
        try {
            return new Bandwidth(words[0].equals("max") ? -1 : Long.parseLong(words[0]), Long.parseLong(words[1]));
        } catch (NumberFormatException | ArrayIndexOutOfBoundsException e) {
            throw new IOException(group + " has a limit that the spy cannot read", e);
        }
    }

    @Override
    public void write(Guest guest, Bandwidth bandwidth) throws IOException {
        Path group = group(guest);
        if (Files.exists(group.resolve(BOTH))) {
            put(group.resolve(BOTH), (bandwidth.limits() ? bandwidth.quota() : "max") + " " + bandwidth.period());
        } else if (bandwidth.limits()) {
            // In this order, and lifted in the other, a limit never stands without the period that marks it.
            put(group.resolve(PERIOD), bandwidth.period());
            put(group.resolve(QUOTA), bandwidth.quota());
        } else {
            put(group.resolve(QUOTA), bandwidth.quota());
            put(group.resolve(PERIOD), bandwidth.period());
        }
    }

    private Path group(Guest guest) throws IOException {
        List<String[]> memberships = text(proc.resolve(guest.pid() + "/cgroup"))
                .lines()
                .map(line -> line.split(":", 3))
                .filter(fields -> fields.length == 3)
                .toList();
        Optional<String[]> first =
                memberships.stream().filter(fields -> hasCpu(fields[1])).findFirst();
        String name = first.or(() -> memberships.stream()
                        .filter(fields -> fields[1].isEmpty())
                        .findFirst())
                .orElseThrow(() -> new IOException("the kernel has no cpu controller"))[2];
        Path group = folder(name, first.isPresent());
        if (group.endsWith("emulator")) {
            // libvirt keeps QEMU's main thread here, and its vCPUs beside it, in a group for the one domain.
            group = requireNonNull(group.getParent());
        } else if (name.equals("/") || !holdsOnly(group, guest.pid())) {
            throw new IOException("the guest shares the control group " + name + " with other processes");
        }
        if (!Files.exists(group.resolve(BOTH)) && !Files.exists(group.resolve(QUOTA))) {
            throw new IOException(group + " has no cpu controller that can set a limit");
        }
        return group;
    }

    /** Where the spy's own mounts show the group. */
    private Path folder(String name, boolean versionOne) throws IOException {
        Path group = Path.of(name);
        for (String line : text(proc.resolve("self/mountinfo")).lines().toList()) {
            List<String> fields = List.of(line.split(" ", -1));
            int type = fields.indexOf("-") + 1;
            if (type > 5
                    && type + 2 < fields.size()
                    && fields.get(type).equals(versionOne ? "cgroup" : "cgroup2")
                    && (!versionOne || hasCpu(fields.get(type + 2)))
                    && !name.contains("/..")
                    && group.startsWith(fields.get(3))) {
                return Path.of(fields.get(4)).resolve(Path.of(fields.get(3)).relativize(group));
            }
        }
        throw new IOException("the spy cannot see the control group " + name
                + ". Run it in the host's cgroup namespace, with /sys/fs/cgroup mounted");
    }

    private static boolean hasCpu(String controllers) {
        return List.of(controllers.split(",", -1)).contains("cpu");
    }

    private boolean holdsOnly(Path group, int pid) throws IOException {
        File[] inner = group.toFile().listFiles(File::isDirectory);
        if (inner == null || inner.length > 0) {
            return false;
        }
        for (String member : text(group.resolve("cgroup.procs")).lines().toList()) {
            if (!descends(member, String.valueOf(pid))) {
                return false;
            }
        }
        return true;
    }

    private boolean descends(String process, String ancestor) throws IOException {
        String next = process;
        for (int generation = 0; generation < GENERATIONS && !next.equals("0"); generation++) {
            if (next.equals(ancestor)) {
                return true;
            }
            var parent = PARENT.matcher(text(proc.resolve(next + "/status")));
            next = parent.find() ? parent.group(1) : "0";
        }
        return false;
    }

    private static String text(Path file) throws IOException {
        try {
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8).strip();
        } catch (IOException e) {
            throw new IOException("the spy cannot read " + file, e);
        }
    }

    private static void put(Path file, Object value) throws IOException {
        try {
            Files.writeString(file, value + "\n", StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING);
        } catch (IOException e) {
            String why = Files.isWritable(file) ? "the kernel refused " + value + " for " : "the spy may not write ";
            throw new IOException(why + file, e);
        }
    }
}
