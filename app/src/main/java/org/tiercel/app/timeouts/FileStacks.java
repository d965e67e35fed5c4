package org.tiercel.app.timeouts;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;

/** Decides which files are read together. Those of different hosts never are. */
final class FileStacks {
    /** The program of a project's main file, where its workers have a file of their own. */
    static final String OTHERS = "others";

    private static final Pattern MAIN = Pattern.compile("(nova|cinder|neutron)\\.conf");
    private static final Pattern PROGRAM = Pattern.compile("(nova-(?:api|conductor|scheduler|compute)"
            + "|cinder-(?:api|scheduler|volume|backup)|neutron-(?:server|[\\w-]+-agent))\\.conf(?:\\.d)?");
    private static final Pattern AGENT = Pattern.compile("\\w+_agent\\.ini");
    /** A folder so named is refused if it cannot be read. Any other is passed over, as many in /etc are. */
    private static final Pattern WANTED = Pattern.compile("nova|cinder|neutron|kolla");

    private static final int DEEPEST = 5;
    private static final int MOST_ENTRIES = 100_000;

    private final List<FileStack> stacks = new ArrayList<>();
    private int entries;

    /** Where the stacks of the last argument that made any begin. */
    private int latest;

    private FileStacks() {}

    static List<FileStack> of(List<String> arguments) throws BadInput {
        var found = new FileStacks();
        try {
            for (String argument : arguments) {
                found.add(argument);
            }
        } catch (InvalidPathException e) {
            throw new BadInput(Words.printable(e.getInput()) + " is not the name of a file.");
        }
        return found.stacks.stream().distinct().toList();
    }

    private void add(String argument) throws BadInput {
        Path path = Path.of(argument);
        int before = stacks.size();
        if (argument.contains(",") && !Files.exists(path)) {
            var files = new ArrayList<Path>();
            for (String part : argument.split(",", -1)) {
                files.addAll(Files.isDirectory(Path.of(part)) ? confFiles(Path.of(part)) : List.of(Path.of(part)));
            }
            String program = files.stream()
                    .map(FileStacks::program)
                    .max(Comparator.comparing(String::length))
                    .orElse("");
            addStack(new FileStack(List.of(), program).then(files), argument);
        } else if (Files.isDirectory(path)) {
            folder(path);
        } else {
            Path parent = path.getParent();
            Path owner = parent == null ? null : owner(parent);
            if (owner != null
                    && Files.exists(path)
                    && confFiles(requireNonNull(parent)).contains(path)) {
                file(owner);
            } else {
                file(path);
            }
        }
        if (stacks.size() > before) {
            latest = before;
        }
    }

    private void addStack(FileStack stack, String argument) throws BadInput {
        if (stack.files().isEmpty()) {
            throw new BadInput(Words.printable(argument) + " holds no file named *.conf.");
        }
        stacks.add(stack);
    }

    private void folder(Path folder) throws BadInput {
        Path owner = owner(folder);
        if (owner != null) {
            file(owner);
            return;
        }
        boolean addition = name(folder).endsWith(".d");
        if (!addition && search(folder, DEEPEST)) {
            return;
        }
        if (!addition) {
            throw new BadInput(Words.printable(folder.toString()) + " holds no nova.conf, cinder.conf or neutron.conf."
                    + " Name the files; to read a --config-dir after a file, write FILE,FOLDER.");
        }
        List<Path> files = confFiles(folder);
        if (stacks.isEmpty()) {
            addStack(new FileStack(files, program(folder)), folder.toString());
        } else {
            stacks.subList(latest, stacks.size()).replaceAll(stack -> stack.then(files));
        }
    }

    private boolean search(Path folder, int depth) throws BadInput {
        boolean found = false;
        for (Path entry : list(folder)) {
            if (MAIN.matcher(name(entry)).matches()) {
                file(entry);
                found = true;
            } else if (depth > 1
                    && Files.isDirectory(entry)
                    && (Files.isReadable(entry) || WANTED.matcher(name(entry)).find())
                    && !name(entry).matches("\\..*|.*\\.d")) {
                found |= search(entry, depth - 1);
            }
        }
        return found;
    }

    private void file(Path file) throws BadInput {
        String program = program(file);
        if (MAIN.matcher(name(file)).matches() && Files.exists(file)) {
            main(file);
        } else if (program.isEmpty()) {
            stacks.add(new FileStack(List.of(file), "").then(additions(file)));
        } else {
            stacks.add(ofProgram(file, program));
        }
    }

    /** A program's own file is read on top of the main one, so each makes a stack beside it. */
    private void main(Path main) throws BadInput {
        String project = name(main).replace(".conf", "");
        var candidates = new ArrayList<>(list(main.resolveSibling("")));
        candidates.addAll(list(main.resolveSibling("plugins/ml2")));
        var programs = new ArrayList<FileStack>();
        for (Path candidate : candidates) {
            String program = program(candidate);
            if (program.startsWith(project)) {
                programs.add(ofProgram(candidate.resolveSibling(name(candidate).replace(".conf.d", ".conf")), program));
            }
        }
        boolean workersApart = programs.stream().anyMatch(stack -> isWorker(stack.program()));
        String sole = soleProgram(main, project);
        if (!workersApart || !isWorker(sole)) {
            String program = workersApart && sole.isEmpty() ? OTHERS : sole;
            stacks.add(new FileStack(List.of(main), program).then(additions(main)));
        }
        stacks.addAll(programs);
    }

    /** Kolla gives each program a copy of the main file, in a folder of the program's name. */
    private static String soleProgram(Path main, String project) {
        String program = program(Path.of(name(main.toAbsolutePath().normalize().resolveSibling("")) + ".conf"));
        return program.startsWith(project) ? program : "";
    }

    private FileStack ofProgram(Path own, String program) throws BadInput {
        String mainName = program.substring(0, program.indexOf('-')) + ".conf";
        Path folder = own.resolveSibling("");
        Path main = (folder.endsWith("plugins/ml2") ? folder.resolve("../..").normalize() : folder).resolve(mainName);
        List<Path> ownAdditions = additions(own);
        return new FileStack(Files.exists(main) ? List.of(main) : List.of(), program)
                .then(
                        Files.exists(own) || !Files.isDirectory(own.resolveSibling(name(own) + ".d"))
                                ? List.of(own)
                                : List.of())
                .then(additions(main))
                .then(ownAdditions);
    }

    static boolean isWorker(String program) {
        return program.matches("nova-compute|cinder-volume|.*-agent");
    }

    private static String program(Path file) {
        Matcher matcher = PROGRAM.matcher(name(file));
        if (matcher.matches()) {
            return matcher.group(1);
        }
        return AGENT.matcher(name(file)).matches() ? "neutron-agent" : "";
    }

    /** The file that a {@code .conf.d} folder stands beside. */
    private static @Nullable Path owner(Path folder) {
        String name = name(folder);
        if (!name.endsWith(".conf.d")) {
            return null;
        }
        Path file = folder.resolveSibling(name.substring(0, name.length() - 2));
        return Files.isRegularFile(file) ? file : null;
    }

    private List<Path> additions(Path file) throws BadInput {
        return confFiles(file.resolveSibling(name(file) + ".d"));
    }

    private List<Path> confFiles(Path folder) throws BadInput {
        return list(folder).stream()
                .filter(file -> name(file).endsWith(".conf") && !name(file).startsWith("."))
                .toList();
    }

    private List<Path> list(Path folder) throws BadInput {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        String name = Words.printable(folder.toAbsolutePath().toString());
        try (Stream<Path> listing = Files.list(folder)) {
            List<Path> found = listing.limit(MOST_ENTRIES + 1).sorted().toList();
            entries += found.size();
            if (entries > MOST_ENTRIES) {
                throw new BadInput("The folders hold more than the limit of 100,000 entries, at " + name + ".");
            }
            return found;
        } catch (AccessDeniedException e) {
            throw new BadInput(name + " cannot be read: permission denied.");
        } catch (IOException | UncheckedIOException e) {
            throw new BadInput(name + " cannot be read: " + Words.cause(e));
        }
    }

    static String name(Path path) {
        return String.valueOf(path.getFileName());
    }
}
