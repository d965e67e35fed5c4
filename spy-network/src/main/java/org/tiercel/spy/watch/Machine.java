package org.tiercel.spy.watch;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Where a watcher finds its host.
 *
 * @param cgroups where the control groups are mounted
 * @param path the folders that hold programs
 */
record Machine(Proc proc, Path cgroups, List<Path> path, Set<Exits.Means> means) {
    static Machine real() throws IOException {
        return new Machine(
                new Proc(Path.of("/proc")), Path.of("/sys/fs/cgroup"), searchPath(), EnumSet.allOf(Exits.Means.class));
    }

    static List<Path> searchPath() {
        String path = requireNonNullElse(System.getenv("PATH"), "/usr/sbin:/usr/bin:/sbin:/bin");
        return Pattern.compile(":")
                .splitAsStream(path)
                .filter(folder -> !folder.isEmpty())
                .map(Path::of)
                .toList();
    }
}
