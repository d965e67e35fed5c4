package org.tiercel.spy.watch;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Words;
import org.tiercel.spy.watch.ProcessTable.Row;

/** Sorts the process table into families, and picks out the guests. For one thread at a time. */
final class Survey {
    /**
     * @param candidates oldest first
     * @param guests the server's id by its guest's process
     */
    record Result(List<Candidate> candidates, Map<Pid, String> guests) {}

    private record Head(Pid pid, String program) {}

    private static final Logger LOG = LoggerFactory.getLogger(Survey.class);
    private static final int DEEPEST = 64;
    private static final long RETRY_MILLIS = 5000;

    private final Proc proc;
    private final WatchOptions options;
    private final ProcessTable table;
    private final boolean ownsMachine;
    private final Supervisor own;
    private final Map<String, PidFile> pidFiles = new HashMap<>();
    private final Map<Integer, Optional<Row>> fresh = new HashMap<>();
    private long retryAt = Long.MAX_VALUE;

    Survey(Proc proc, WatchOptions options) throws IOException {
        this.proc = proc;
        this.options = options;
        table = new ProcessTable(proc, options.host(), options.watches());
        String machine = proc.hostName() + ".";
        String host = options.host() + ".";
        ownsMachine = machine.startsWith(host) || host.startsWith(machine);
        own = Supervisor.of(proc.text(proc.self(), "cgroup"));
    }

    /** Reads what is new, and returns whether {@link #take} could give something else than before. */
    boolean refresh(boolean expectant) {
        boolean rewritten = false;
        for (var watch : options.watches()) {
            Path path = watch.pidFile();
            if (path != null) {
                PidFile file = PidFile.read(path, proc);
                PidFile before = file == null ? pidFiles.remove(watch.layer()) : pidFiles.put(watch.layer(), file);
                rewritten |= file != null
                        && (before == null || before.pid() != file.pid() || file.written() - before.written() > 100);
            }
        }
        if (rewritten) {
            table.pin(pidFiles.values().stream().map(PidFile::pid).collect(Collectors.toSet()));
        }
        return table.refresh(expectant) || rewritten || proc.now() >= retryAt;
    }

    Result take() {
        retryAt = Long.MAX_VALUE;
        fresh.clear();
        var pins = new HashMap<Pid, Map<String, Fit>>();
        pidFiles.forEach((layer, file) -> {
            Row row = reread(file.pid());
            if (row != null
                    && file.names(row.stat.pid())
                    && !row.stat.kernel()
                    && !table.isSpyOrAncestor(row.stat.pid())) {
                pins.computeIfAbsent(row.stat.pid(), pid -> new HashMap<>()).put(layer, Fit.PINNED);
            }
        });
        Predicate<Row> wanted = row -> row.wanted() || pins.containsKey(row.stat.pid());
        var families = new HashMap<Head, Candidate>();
        var guests = new HashMap<Pid, String>();
        for (Row known : List.copyOf(table.rows())) {
            Row parent = table.row(known.stat.parent());
            if (known.guest != null) {
                if (parent == null || !known.guest.equals(parent.guest) || !proc.lives(parent.stat.pid())) {
                    guests.put(known.stat.pid(), known.guest);
                }
            } else if (wanted.test(known)
                    || (parent != null && wanted.test(parent) && parent.program.equals(known.program))) {
                Row row = reread(known.stat.pid().number());
                if (row != null && !row.stat.dying()) {
                    place(row, wanted, pins, families);
                } else if (proc.shows(known.stat.pid().number())) {
                    retry();
                }
            }
        }
        fresh.clear();
        return new Result(
                families.values().stream()
                        .sorted(Comparator.<Candidate>comparingLong(
                                        candidate -> candidate.pid().start())
                                .thenComparingInt(candidate -> candidate.pid().number()))
                        .toList(),
                guests);
    }

    private void place(Row row, Predicate<Row> wanted, Map<Pid, Map<String, Fit>> pins, Map<Head, Candidate> families) {
        if (row.stat.forked() && reread(row.stat.parent()) == null && proc.shows(row.stat.parent())) {
            // Without its parent there is no telling whether it is a worker.
            retry();
            return;
        }
        Row top = row;
        for (Row ancestor : ancestors(row)) {
            if (!pins.containsKey(top.stat.pid())
                    && wanted.test(ancestor)
                    && ancestor.program.equals(row.program)
                    && (row.service != null
                            || top.stat.forked()
                            || ancestor.fits.keySet().containsAll(row.fits.keySet()))) {
                top = ancestor;
            }
        }
        // mod_wsgi's processes are equals that come and go. The web server is what keeps the service up.
        Row parent = reread(top.stat.parent());
        boolean hosted =
                top.service != null && top.stat.forked() && parent != null && Services.isWebServer(parent.program);
        if (!wanted.test(top) || (top.worker && !hosted)) {
            return;
        }
        Row main = hosted ? requireNonNull(parent) : top;
        var head = new Head(main.stat.pid(), top.program);
        Candidate family = families.get(head);
        if (family == null) {
            var fits = new HashMap<>(top.fits);
            fits.putAll(pins.getOrDefault(top.stat.pid(), Map.of()));
            family = candidate(main, top, fits);
            families.put(head, family);
        }
        if (!row.stat.pid().equals(head.pid())) {
            family.workers().add(row.stat.pid());
        }
    }

    private Candidate candidate(Row main, Row named, Map<String, Fit> fits) {
        boolean compute = Services.COMPUTE.equals(named.service);
        String host = compute || (options.discover() && !ownsMachine) ? host(named) : null;
        boolean discovered = options.discover()
                && named.service != null
                && (options.host().equals(host) || (ownsMachine && !compute));
        Stat stat = main.stat;
        var tenant = new Tenant(
                stat.pid(),
                named.program,
                named.service != null,
                main.fingerprint,
                host,
                stat.session(),
                stat.stack(),
                stat.forked(),
                supervisor(main));
        return new Candidate(tenant, discovered, fits, new HashSet<>());
    }

    /** Read once: the process does not see later edits either. */
    private @Nullable String host(Row row) {
        if (row.host == null && row.service != null) {
            int pid = row.stat.pid().number();
            try {
                String host = HostSetting.of(proc, pid, row.service, row.words);
                // The files of a process that is exiting seem not to exist.
                row.host = proc.lives(row.stat.pid()) ? host : null;
            } catch (IOException e) {
                retry();
                if (!row.complained && proc.lives(row.stat.pid())) {
                    row.complained = true;
                    LOG.warn(
                            "Cannot tell which host {} (process {}) serves, so only a watch can name it: {}",
                            row.service,
                            pid,
                            Words.printable(String.valueOf(e.getMessage())));
                }
            }
        }
        return row.host;
    }

    /** Only a unit or container that exists for this process may be restarted for it. */
    private Supervisor supervisor(Row row) {
        Supervisor supervisor = Supervisor.of(proc.text(row.stat.pid().number(), "cgroup"));
        if (supervisor.equals(Supervisor.NONE) || supervisor.equals(own)) {
            return Supervisor.NONE;
        }
        for (Row ancestor : ancestors(row)) {
            if (!ancestor.launches
                    && supervisor.equals(
                            Supervisor.of(proc.text(ancestor.stat.pid().number(), "cgroup")))) {
                return Supervisor.NONE;
            }
        }
        return supervisor;
    }

    private List<Row> ancestors(Row row) {
        var ancestors = new ArrayList<Row>();
        for (Row at = reread(row.stat.parent());
                at != null && ancestors.size() < DEEPEST;
                at = reread(at.stat.parent())) {
            ancestors.add(at);
        }
        return ancestors;
    }

    private @Nullable Row reread(int pid) {
        return pid <= 0
                ? null
                : fresh.computeIfAbsent(pid, number -> Optional.ofNullable(table.read(number)))
                        .orElse(null);
    }

    private void retry() {
        retryAt = proc.now() + RETRY_MILLIS;
    }
}
