package org.tiercel.reconciler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.Locale;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.tiercel.core.Daemons;
import org.tiercel.core.Words;
import org.tiercel.core.repair.FenceDevice;

/** Runs a standard fence agent. Its options go to its standard input alone, and never to its command line. */
public final class FenceAgent implements PowerSwitch {
    private static final Pattern NAME = Pattern.compile("[A-Za-z][\\w-]*");
    private static final Pattern STATUS = Pattern.compile("(?im)^\\h*Status: *(ON|OFF)\\h*$");
    private static final int EXIT_OFF = 2;
    private static final int MOST_OUTPUT = 64 << 10;
    private static final Duration LAST_OUTPUT = Duration.ofSeconds(1);

    public enum Power {
        ON,
        OFF,
        UNKNOWN
    }

    /** @param detail one line for a person, without the value of any option */
    public record Answer(Power power, String detail) {}

    private record Exit(int status, String output) {}

    private final FenceDevice device;

    public FenceAgent(FenceDevice device) {
        this.device = device;
    }

    /** Changes nothing. An agent also exits with 2 for wrong arguments, so its word must bear its exit status out. */
    @Override
    public Answer status() throws InterruptedException {
        return ask("status", exit -> {
            var words = STATUS.matcher(exit.output())
                    .results()
                    .map(found -> found.group(1).toUpperCase(Locale.ROOT))
                    .collect(Collectors.toSet());
            if (exit.status() == EXIT_OFF && words.equals(Set.of("OFF"))) {
                return Power.OFF;
            }
            return exit.status() == 0 && !words.contains("OFF") ? Power.ON : Power.UNKNOWN;
        });
    }

    @Override
    public Answer off() throws InterruptedException {
        return ask("off", exit -> exit.status() == 0 ? Power.OFF : Power.UNKNOWN);
    }

    /** The call, for whoever approves it. */
    static String describe(FenceDevice device, String action) {
        return Words.printable(device.agent() + " action=" + action);
    }

    private Answer ask(String action, Function<Exit, Power> meaning) throws InterruptedException {
        String call = describe(device, action);
        try {
            Exit exit = run(input(action));
            Power power = meaning.apply(exit);
            if (power != Power.UNKNOWN) {
                return new Answer(power, call + " says that the power is " + Words.of(power));
            }
            String said = scrubbed(exit.output());
            return new Answer(
                    power, call + " exited with status " + exit.status() + (said.isEmpty() ? "" : ": " + said));
        } catch (IOException e) {
            return new Answer(Power.UNKNOWN, call + " could not be run: " + Words.cause(e));
        } catch (TimeoutException e) {
            return new Answer(Power.UNKNOWN, call + " gave no answer within " + Words.of(device.timeout()));
        }
    }

    /** The action comes last, since an agent obeys the last line that names one. */
    private String input(String action) throws IOException {
        var lines = new StringBuilder();
        for (var option : new TreeMap<>(device.options()).entrySet()) {
            String name = option.getKey();
            if (!NAME.matcher(name).matches()) {
                throw new IOException("the name of an option has more than letters, digits, - and _");
            }
            var objection = FenceDevice.objectionTo(name, option.getValue());
            if (objection.isPresent()) {
                throw new IOException("the option " + name + " is not allowed: " + objection.get());
            }
            if (Pattern.compile("\\R|\\x00").matcher(option.getValue()).find()) {
                throw new IOException("the option " + name + " has more than one line");
            }
            lines.append(name).append('=').append(option.getValue()).append('\n');
        }
        return lines + "action=" + action + "\n";
    }

    private Exit run(String input) throws IOException, InterruptedException, TimeoutException {
        var builder = new ProcessBuilder(program().toString()).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("OS_") || name.startsWith("TIERCEL_"));
        Process process = builder.start();
        try {
            var output = new CompletableFuture<String>();
            var talker = Daemons.thread("fence agent", () -> output.complete(talk(process, input)));
            talker.start();
            if (!process.waitFor(device.timeout().toMillis(), TimeUnit.MILLISECONDS)) {
                throw new TimeoutException();
            }
            return new Exit(
                    process.exitValue(),
                    output.completeOnTimeout("", LAST_OUTPUT.toMillis(), TimeUnit.MILLISECONDS)
                            .join());
        } finally {
            var children = process.descendants().toList();
            process.toHandle().destroyForcibly();
            children.forEach(ProcessHandle::destroyForcibly);
        }
    }

    private static String talk(Process process, String input) {
        try (var in = process.getOutputStream()) {
            in.write(input.getBytes(UTF_8));
        } catch (IOException e) {
            // It exited without reading, and what it printed says why.
        }
        try (var out = process.getInputStream()) {
            String text = new String(out.readNBytes(MOST_OUTPUT), UTF_8);
            boolean cut = out.transferTo(OutputStream.nullOutputStream()) > 0;
            // Half a secret would not be recognized.
            return cut ? text.substring(0, text.lastIndexOf('\n') + 1) : text;
        } catch (IOException e) {
            return "";
        }
    }

    private Path program() throws IOException {
        String agent = device.agent();
        Stream<File> places = agent.contains("/")
                ? Stream.of(new File(agent))
                : Pattern.compile(":")
                        .splitAsStream(requireNonNullElse(System.getenv("PATH"), "") + ":/usr/sbin")
                        .filter(folder -> folder.startsWith("/"))
                        .map(folder -> new File(folder, agent));
        return places.filter(file -> file.isFile() && file.canExecute())
                .findFirst()
                .orElseThrow(() -> new IOException(
                        agent.contains("/")
                                ? "it is not an executable file"
                                : "it is neither on PATH nor in /usr/sbin"))
                .toPath()
                .toAbsolutePath();
    }

    /** Agents repeat an option that they do not know, and with {@code verbose} whole command lines. */
    private String scrubbed(String output) {
        String values = device.options().values().stream()
                .flatMap(value -> Stream.of(value, value.strip().replaceAll("^\"(.*)\"$", "$1")))
                .filter(value -> !value.isBlank())
                .sorted(Comparator.comparing(String::length).reversed())
                .map(Pattern::quote)
                .collect(Collectors.joining("|"));
        var lines = (values.isEmpty() ? output : output.replaceAll(values, "***"))
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.contains("'-h' for usage"))
                .toList();
        String last = String.join(" ", lines.subList(Math.max(0, lines.size() - 2), lines.size()));
        return Words.printable(Words.shorten(last, 300));
    }
}
