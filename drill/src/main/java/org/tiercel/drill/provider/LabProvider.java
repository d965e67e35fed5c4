package org.tiercel.drill.provider;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.tiercel.core.Words;

/** Tiercel's lab, by its command. Its services run on this machine, so the kernel can say who has a connection. */
public final class LabProvider implements Provider {
    private final Path lab;
    private volatile Map<String, Long> processes = Map.of();

    public LabProvider(Path lab) {
        this.lab = lab;
    }

    @Override
    public String run(Hook hook, Map<String, String> values) throws IOException {
        var command = new ArrayList<>(List.of(lab.toString()));
        command.addAll(
                switch (hook) {
                    case DIVERT -> List.of("proxies", "on");
                    case RESTORE -> List.of("proxies", "off");
                    case CRASH -> List.of("kill", values.get(SERVICE));
                    case START, FREEZE, THAW, STATE -> List.of(Words.of(hook), values.get(SERVICE));
                    case HANG, UNHANG -> List.of(Words.of(hook), values.get(HOST));
                    case GUESTS -> List.of("guests");
                    case END_GUEST -> List.of("end-guest", values.get(HOST), values.get(SERVER));
                    case WHO -> List.of("status");
                });
        return Shell.run(hook, new ProcessBuilder(command));
    }

    @Override
    public Optional<String> who(InetSocketAddress caller, InetSocketAddress tap) throws IOException {
        // The services speak IPv4, so Java's connections, the drill's among them, are not even listed here.
        String ends = ".*:%04X \\w+:%04X .*".formatted(caller.getPort(), tap.getPort());
        Optional<String> socket = Files.readAllLines(Path.of("/proc/net/tcp")).stream()
                .filter(Pattern.compile(ends).asMatchPredicate())
                .map(line -> line.strip().split("\\s+", -1)[9])
                .filter(inode -> !inode.equals("0"))
                .map(inode -> "socket:[" + inode + "]")
                .findFirst();
        if (socket.isEmpty()) {
            return Optional.empty();
        }
        Optional<String> owner = owner(socket.get());
        if (owner.isPresent()) {
            return owner;
        }
        processes = run(Hook.WHO, Map.of())
                .lines()
                .map(line -> line.split(" +", -1))
                .filter(words -> words[1].matches("\\d+") && !words[0].startsWith("spy-"))
                .collect(Collectors.toMap(words -> words[0], words -> Long.valueOf(words[1])));
        return owner(socket.get());
    }

    private Optional<String> owner(String socket) {
        Map<String, Long> known = processes;
        return known.keySet().stream()
                .filter(name -> holds(requireNonNull(known.get(name)), socket))
                .findAny()
                .or(() -> known.keySet().stream()
                        .filter(name -> ProcessHandle.of(requireNonNull(known.get(name))).stream()
                                .flatMap(ProcessHandle::children)
                                .anyMatch(worker -> holds(worker.pid(), socket)))
                        .findAny());
    }

    private static boolean holds(long pid, String socket) {
        try (var files = Files.list(Path.of("/proc/" + pid + "/fd"))) {
            return files.anyMatch(file -> leadsTo(file, socket));
        } catch (IOException | UncheckedIOException e) {
            return false;
        }
    }

    private static boolean leadsTo(Path file, String socket) {
        try {
            return Files.readSymbolicLink(file).toString().equals(socket);
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public boolean offers(Hook hook) {
        return true;
    }
}
