package org.tiercel.spy.watch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out a running service's {@code [DEFAULT] host} as oslo.config did, from the files that the service sees. */
final class HostSetting {
    private static final int LARGEST_FILE = 4 << 20;
    private static final int MOST_LINKS = 40;
    private static final Pattern ASSIGNMENT = Pattern.compile("host\\s*[=:]\\s*(?:\"(.*)\"|'(.*)'|(.*))");

    private final Proc proc;
    private final int pid;
    private final Path root;
    private final String environment;
    private @Nullable String host;

    private HostSetting(Proc proc, int pid) throws IOException {
        this.proc = proc;
        this.pid = pid;
        this.environment = "\0" + requireNonNullElse(proc.text(pid, "environ"), "");
        if (Files.isDirectory(proc.path(pid, "root"))) {
            root = proc.path(pid, "root");
        } else if (sharesMounts()) {
            root = Path.of("/");
        } else {
            throw new IOException("the spy may not look into " + proc.path(pid, "root"));
        }
    }

    /** @throws IOException if any file that could set it cannot be read */
    static String of(Proc proc, int pid, String service, List<String> words) throws IOException {
        return new HostSetting(proc, pid).read(service, words);
    }

    private boolean sharesMounts() {
        String mounts = proc.text(pid, "mountinfo");
        return mounts != null && mounts.equals(proc.text(proc.self(), "mountinfo"));
    }

    private String read(String service, List<String> words) throws IOException {
        String overridden = variable("OS_DEFAULT__HOST");
        if (overridden != null) {
            return overridden;
        }
        List<String> names =
                Stream.of(service.split("-", 2)[0], service).distinct().toList();
        if (words.stream().noneMatch(word -> isOption(word, "--config-file"))) {
            for (Path file : defaults(names, ".conf")) {
                readFile(file);
            }
        }
        if (words.stream().noneMatch(word -> isOption(word, "--config-dir"))) {
            for (Path folder : defaults(names, ".conf.d")) {
                readFolder(folder);
            }
        }
        for (int at = 0; at < words.size(); at++) {
            if (isOption(words.get(at), "--config-file")) {
                readFile(absolute(value(words, at)));
            } else if (isOption(words.get(at), "--config-dir")) {
                readFolder(absolute(value(words, at)));
            }
        }
        return host != null ? host : machineName();
    }

    private static boolean isOption(String word, String option) {
        return word.equals(option) || word.startsWith(option + "=");
    }

    private static String value(List<String> words, int at) {
        String[] parts = words.get(at).split("=", 2);
        String value = parts.length == 2 ? parts[1] : words.get(Math.min(at + 1, words.size() - 1));
        // Neutron keeps its arguments in its title, in brackets.
        return value.endsWith(")") && words.get(0).endsWith(":") ? value.substring(0, value.length() - 1) : value;
    }

    private @Nullable String variable(String name) {
        int at = environment.indexOf("\0" + name + "=");
        if (at < 0) {
            return null;
        }
        int end = environment.indexOf('\0', at + 1);
        return environment.substring(at + name.length() + 2, end < 0 ? environment.length() : end);
    }

    /** For the project and then for the program, the first that exists in oslo.config's folders. */
    private List<Path> defaults(List<String> names, String ending) throws IOException {
        String project = names.get(0);
        var folders = new ArrayList<String>();
        String home = variable("HOME");
        if (home != null) {
            folders.addAll(List.of(home + "/." + project, home));
        }
        folders.addAll(List.of("/etc/" + project, "/etc"));
        for (String snap : List.of("SNAP_COMMON", "SNAP")) {
            if (variable(snap) != null) {
                folders.add(variable(snap) + "/etc/" + project);
            }
        }
        var found = new ArrayList<Path>();
        for (String name : names) {
            for (String folder : folders) {
                Path path = absolute(folder + "/" + name + ending);
                if (Files.exists(inside(path))) {
                    found.add(path);
                    break;
                }
                if (folder.startsWith("/etc") && !Files.notExists(inside(path))) {
                    throw new IOException("the spy may not look for " + path);
                }
            }
        }
        return found;
    }

    private Path absolute(String name) throws IOException {
        try {
            Path path = Path.of(name.startsWith("~/") ? variable("HOME") + name.substring(1) : name);
            Path whole = path.isAbsolute()
                    ? path
                    : Path.of(Proc.link(proc.path(pid, "cwd"))).resolve(path);
            if (!whole.isAbsolute()) {
                throw new IOException("the spy cannot tell where " + name + " is");
            }
            return whole;
        } catch (InvalidPathException e) {
            throw new IOException("the spy's locale cannot spell " + name, e);
        }
    }

    /** Follows links by hand: the kernel would follow an absolute one out of a container and into the spy's files. */
    private Path inside(Path path) throws IOException {
        var rest = new ArrayDeque<Path>();
        path.forEach(rest::add);
        Path at = root;
        int links = 0;
        while (!rest.isEmpty()) {
            String name = rest.remove().toString();
            if (name.equals("..")) {
                at = at.equals(root) ? root : requireNonNull(at.getParent());
            } else if (Files.isSymbolicLink(at.resolve(name))) {
                if (++links > MOST_LINKS) {
                    throw new IOException(path + " is a loop of links");
                }
                Path target = Files.readSymbolicLink(at.resolve(name));
                for (int part = target.getNameCount() - 1; part >= 0; part--) {
                    rest.addFirst(target.getName(part));
                }
                at = target.isAbsolute() ? root : at;
            } else if (!name.equals(".")) {
                at = at.resolve(name);
            }
        }
        return at;
    }

    private void readFolder(Path folder) throws IOException {
        String[] names = inside(folder).toFile().list();
        if (names == null) {
            throw new IOException("the spy cannot list " + folder);
        }
        Arrays.sort(names);
        for (String name : names) {
            if (name.endsWith(".conf") && !name.startsWith(".")) {
                readFile(absolute(folder + "/" + name));
            }
        }
    }

    private void readFile(Path name) throws IOException {
        Path file = inside(name);
        if (!Files.isRegularFile(file) || !Files.isReadable(file) || Files.size(file) > LARGEST_FILE) {
            throw new IOException(name + " is not a readable file of at most 4 MB");
        }
        try (var lines = new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
            boolean inDefault = false;
            for (String raw; (raw = lines.readLine()) != null; ) {
                String line = raw.replace("\uFEFF", "").stripTrailing();
                if (line.startsWith("[")) {
                    inDefault = line.equals("[DEFAULT]");
                } else if (inDefault && line.startsWith("host")) {
                    Matcher assignment = ASSIGNMENT.matcher(line);
                    if (assignment.matches()) {
                        host = requireNonNullElse(
                                assignment.group(1),
                                requireNonNullElse(assignment.group(2), requireNonNullElse(assignment.group(3), "")));
                    }
                }
            }
        }
    }

    /** A container may have a name of its own. */
    private String machineName() throws IOException {
        String namespace = Proc.link(proc.path(pid, "ns/uts"));
        if (namespace.isEmpty() || namespace.equals(Proc.link(proc.path(proc.self(), "ns/uts")))) {
            return proc.hostName();
        }
        Path file = inside(Path.of("/etc/hostname"));
        // Under systemd's ProtectHostname a service has its own namespace, and the machine's files.
        if (Files.exists(file)
                && Files.exists(Path.of("/etc/hostname"))
                && Files.isSameFile(file, Path.of("/etc/hostname"))) {
            return proc.hostName();
        }
        String name = Files.isRegularFile(file) ? Proc.read(file.toString()) : null;
        if (name == null || name.isBlank()) {
            throw new IOException("its settings name no host, and its container's name is unknown");
        }
        return name.strip();
    }
}
