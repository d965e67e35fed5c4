package org.tiercel.spy.watch;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The machine's processes, kept up to date at little cost: it reads those that are new, and reads the others again
 * ever more seldom, since a process may exec or take a title at any age. For one thread at a time.
 */
final class ProcessTable {
    private static final int MOST_PROBES = 200;
    private static final int PROBED_TWICE = 4;
    private static final long LIST_EVERY_MILLIS = 10_000;
    private static final long LONGEST_PAUSE_MILLIS = 300_000;

    /** One process, as last read. Only a service's command line is kept. */
    static final class Row {
        Stat stat;
        String program = "";
        int fingerprint;
        boolean launches = true;
        boolean worker;

        @Nullable
        String service;

        @Nullable
        String guest;

        @Nullable
        String host;

        boolean complained;
        List<String> words = List.of();
        Map<String, Fit> fits = Map.of();
        private long readAt;

        private Row(Stat stat) {
            this.stat = stat;
        }

        boolean wanted() {
            return service != null || !fits.isEmpty();
        }
    }

    private final Proc proc;
    private final String host;
    private final List<WatchOptions.Watch> watches;
    private final Map<Integer, Row> rows = new HashMap<>();
    private final Set<Pid> lineage = new HashSet<>();
    private Set<Integer> pinned = Set.of();
    private int lastPid;
    private int probeFrom;
    private long listAt;
    private boolean changed;

    ProcessTable(Proc proc, String host, List<WatchOptions.Watch> watches) {
        this.proc = proc;
        this.host = host;
        this.watches = watches;
        for (Stat stat = proc.stat(proc.self()); stat != null && lineage.add(stat.pid()); ) {
            stat = proc.stat(stat.parent());
        }
    }

    Collection<Row> rows() {
        return rows.values();
    }

    @Nullable
    Row row(int pid) {
        return rows.get(pid);
    }

    boolean isSpyOrAncestor(Pid pid) {
        return lineage.contains(pid);
    }

    /** The processes that pid files name, whose children matter too. */
    void pin(Set<Integer> pids) {
        changed |= !pids.equals(pinned);
        pinned = pids;
    }

    /**
     * Returns whether anything that could be a layer, a worker or a guest has changed.
     *
     * @param expectant whether a successor is awaited, which any shell might become
     */
    boolean refresh(boolean expectant) {
        long now = proc.now();
        int last = proc.lastPid();
        if (now >= listAt || last == 0 || last < lastPid || last - lastPid > MOST_PROBES) {
            list(last);
            listAt = now + LIST_EVERY_MILLIS;
        } else {
            for (int pid = probeFrom + 1; pid <= last; pid++) {
                if ((pid > lastPid || !rows.containsKey(pid)) && proc.shows(pid)) {
                    read(pid);
                }
            }
        }
        // A number is given out a moment before its process shows.
        probeFrom = last == lastPid ? last : Math.max(last - PROBED_TWICE, 0);
        lastPid = last;

        var due = new ArrayList<Integer>();
        for (Row row : rows.values()) {
            if (row.readAt < now && now - row.readAt >= pause(row, now, expectant)) {
                due.add(row.stat.pid().number());
            }
        }
        due.forEach(this::read);
        boolean result = changed;
        changed = false;
        return result;
    }

    private static long pause(Row row, long now, boolean expectant) {
        long age = now - row.stat.pid().start();
        if (row.stat.kernel() || row.guest != null) {
            return LONGEST_PAUSE_MILLIS;
        }
        if (row.launches) {
            return expectant ? Math.min(age / 60, 900) : Math.min(age / 16, 30_000);
        }
        return Math.min(expectant ? age / 4 : age / 2, LONGEST_PAUSE_MILLIS);
    }

    private void list(int last) {
        proc.setClock();
        int[] pids = proc.pids();
        if (pids.length > 0) {
            rows.keySet().stream()
                    .filter(pid -> Arrays.binarySearch(pids, pid) < 0)
                    .toList()
                    .forEach(this::forget);
        }
        for (int pid : pids) {
            boolean givenOutSince = last < lastPid ? pid > lastPid || pid <= last : pid > lastPid && pid <= last;
            if (givenOutSince || !rows.containsKey(pid)) {
                read(pid);
            }
        }
    }

    private void forget(int pid) {
        Row row = rows.remove(pid);
        changed |= row != null && row.wanted();
    }

    /** Reads a process now. Null if it is gone or cannot be read. */
    @Nullable
    Row read(int pid) {
        Stat stat = proc.stat(pid);
        if (stat == null || stat.thread() || stat.exited()) {
            if (stat != null || !proc.shows(pid)) {
                forget(pid);
            }
            return null;
        }
        Row row = rows.get(pid);
        if (row == null || row.stat.pid().start() != stat.pid().start()) {
            forget(pid);
            row = new Row(stat);
            rows.put(pid, row);
        }
        changed |= row.wanted() && (row.stat.parent() != stat.parent() || row.stat.session() != stat.session());
        row.stat = stat;
        String raw = stat.kernel() ? "" : proc.text(pid, "cmdline");
        if (raw == null) {
            return null;
        }
        row.readAt = proc.now();
        // It is empty in the middle of an exec or an exit.
        if (!raw.isEmpty() && raw.hashCode() != row.fingerprint) {
            row.fingerprint = raw.hashCode();
            describe(row, CommandLine.parse(raw));
        }
        return row;
    }

    private void describe(Row row, CommandLine line) {
        changed |= row.wanted();
        Row parent = rows.get(row.stat.parent());
        String service = Services.of(line);
        if (row.stat.forked() && (service == null || service.equals(Services.COMPUTE))) {
            // mod_wsgi gives its processes any name that the operator likes.
            String api = Services.api(line.program());
            Row server = api == null ? null : parent != null ? parent : read(row.stat.parent());
            service = server != null && Services.isWebServer(server.program) ? api : service;
        }
        boolean barred = lineage.contains(row.stat.pid()) || GuestTitles.isGuest(line);
        row.service = barred ? null : service;
        row.program = requireNonNullElse(service, line.program());
        row.launches = line.launches();
        row.worker = service != null && Services.isWorker(line);
        row.guest = GuestTitles.serverId(line, host);
        row.host = null;
        row.words = service == null ? List.of() : line.words();
        row.fits = barred ? Map.of() : Fit.of(line, service != null, watches);
        changed |= row.wanted()
                || row.guest != null
                || pinned.contains(row.stat.pid().number())
                || pinned.contains(row.stat.parent())
                || (parent != null && parent.wanted() && parent.program.equals(row.program));
    }
}
