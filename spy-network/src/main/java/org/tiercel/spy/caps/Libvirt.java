package org.tiercel.spy.caps;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.tiercel.spy.watch.Commands;
import org.tiercel.spy.watch.Guest;

/**
 * Limits a running domain as a whole, and never its stored definition. Nova's own {@code quota:cpu_quota} is for each
 * vCPU, and stays as it is.
 */
record Libvirt(Commands commands, List<String> virsh) implements Throttle {
    private static final Duration DEADLINE = Duration.ofSeconds(5);

    /** libvirt's own word for no limit, which it shows in place of -1. */
    private static final long NO_QUOTA = (1L << 44) - 1;

    @Override
    public Bandwidth read(Guest guest) throws IOException, InterruptedException {
        String shown = schedinfo(guest);
        long quota = field(shown, "global_quota");
        return new Bandwidth(quota >= NO_QUOTA ? -1 : quota, field(shown, "global_period"));
    }

    @Override
    public void write(Guest guest, Bandwidth bandwidth) throws IOException, InterruptedException {
        schedinfo(guest, "--live", "global_period=" + bandwidth.period(), "global_quota=" + bandwidth.quota());
    }

    private String schedinfo(Guest guest, String... settings) throws IOException, InterruptedException {
        var command = Stream.of(virsh, List.of("schedinfo", guest.serverId()), List.of(settings))
                .flatMap(List::stream)
                .toList();
        var result = commands.run(command, "virsh", DEADLINE, pid -> false);
        if (result.problem() != null) {
            String last = result.output()
                    .lines()
                    .filter(line -> line.startsWith("error: "))
                    .reduce("", (earlier, later) -> later);
            throw new IOException(result.problem() + last.replaceFirst("^error", ""));
        }
        return result.output();
    }

    private static long field(String shown, String name) throws IOException {
        var line = Pattern.compile("(?m)^" + name + "\\s*: (-?\\d{1,18})\\s*$").matcher(shown);
        if (!line.find()) {
            throw new IOException("virsh shows no " + name + " for the domain");
        }
        return Long.parseLong(line.group(1));
    }
}
