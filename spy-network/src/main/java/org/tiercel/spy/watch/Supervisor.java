package org.tiercel.spy.watch;

import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What started a process, and can be asked to start it again. */
record Supervisor(Kind kind, String name) {
    enum Kind {
        NONE,
        SYSTEMD,
        DOCKER,
        PODMAN
    }

    static final Supervisor NONE = new Supervisor(Kind.NONE, "");

    private static final Pattern CONTAINER = Pattern.compile("/(docker[-/]|libpod-(?:payload-)?)([0-9a-f]{64})");
    /** Their units and containers belong to another manager than the host's, or come back by themselves. */
    private static final Pattern OUT_OF_REACH =
            Pattern.compile("/(user\\.slice|kubepods|lxc[./]|machine-|\\.\\.)|cri-containerd|crio-");

    private static final Pattern UNIT = Pattern.compile("(?:/[^/]+\\.slice)+/(\\w[\\w:.@\\\\-]*\\.service)(?:/.*)?");
    /** What merely lets people and jobs start things. */
    private static final Pattern NOT_ITS_OWN = Pattern.compile(
            "(sshd?|crond?|atd|rc-local|(serial-)?getty|cloud-\\w+|supervisord?|containerd|docker|kubelet|run-\\w+)(@.*)?\\.service");

    /** @param cgroups as in {@code /proc/PID/cgroup} */
    static Supervisor of(@Nullable String cgroups) {
        String path = requireNonNullElse(cgroups, "")
                .lines()
                .map(line -> line.split(":", 3))
                .filter(fields -> fields.length == 3 && (fields[1].isEmpty() || fields[1].equals("name=systemd")))
                .map(fields -> fields[2])
                .max(Comparator.comparingInt(String::length))
                .orElse("");
        if (OUT_OF_REACH.matcher(path).find()) {
            return NONE;
        }
        Matcher container = CONTAINER.matcher(path);
        if (container.find()) {
            return new Supervisor(
                    container.group(1).startsWith("docker") ? Kind.DOCKER : Kind.PODMAN, container.group(2));
        }
        Matcher unit = UNIT.matcher(path);
        return unit.matches() && !NOT_ITS_OWN.matcher(unit.group(1)).matches()
                ? new Supervisor(Kind.SYSTEMD, unit.group(1))
                : NONE;
    }

    /** Empty if there is nothing to ask. */
    List<String> restartCommand() {
        return switch (kind) {
            case NONE -> List.of();
            case SYSTEMD -> List.of("systemctl", "restart", name);
            case DOCKER -> List.of("docker", "restart", name);
            case PODMAN -> List.of("podman", "restart", name);
        };
    }
}
