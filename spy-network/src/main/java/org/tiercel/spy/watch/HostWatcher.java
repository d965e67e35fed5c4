package org.tiercel.spy.watch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Watched;
import org.tiercel.core.spy.Watched.Condition;

/**
 * Watches the processes of a Linux host, on two threads. One sleeps until the kernel reports an exit. The other looks
 * twice a second for new processes and for those that cannot run, and does everything that may be slow.
 */
public final class HostWatcher implements Watcher {
    private static final Logger LOG = LoggerFactory.getLogger(HostWatcher.class);
    private static final long TICK_MILLIS = 500;
    /** After an exit, the processor is first left to those who pass the news on. */
    private static final long AFTER_EXIT_MILLIS = 50;

    private static final long TRIM_MILLIS = 10_000;

    private final WatchOptions options;
    private final Consumer<Happening> listener;
    private final Machine machine;
    private final Proc proc;
    private final String bootId;
    private final Commands commands;
    private final Recall recall;
    private final Survey survey;
    private final Layers layers;
    private final Guests guests;
    private final Exits exits;
    private final Matchmaker matchmaker;
    private final Carryover carryover;
    private final Restarter restarter;
    private final Thread scanner = new Thread(this::run, "spy-scan");
    private final Semaphore bell = new Semaphore(0);
    private final AtomicBoolean stale = new AtomicBoolean(true);
    private final AtomicBoolean unsaved = new AtomicBoolean(true);
    private final Object saving = new Object();
    private Map<Pid, Pulse> pulses = Map.of();
    private long trimAt;
    private volatile boolean hurry;
    private volatile boolean closed;

    private HostWatcher(WatchOptions options, Consumer<Happening> listener, Machine machine) throws IOException {
        this.options = options;
        this.listener = listener;
        this.machine = machine;
        proc = machine.proc();
        bootId = proc.bootId();
        commands = new Commands(machine.path(), options.folder());
        recall = new Recall(options.folder());
        survey = new Survey(proc, options);
        var restarts = new Restarts(options.restarts(), commands);
        layers = new Layers(proc, bootId, this::tell, slot -> restarts.obstacle(slot) == null);
        guests = new Guests(this::tell);
        exits = new Exits(proc, machine.means());
        matchmaker = new Matchmaker(proc, exits, layers, options);
        carryover = new Carryover(proc, exits, layers, guests, options);
        restarter = new Restarter(proc, exits, layers, restarts, () -> {
            scan(true);
            save();
        });
    }

    /**
     * Returns after a first scan. The listener hears of what that finds, on the calling thread, and of later changes on
     * the watcher's own. It should be quick, and must not call {@link #restart}.
     */
    public static Watcher start(WatchOptions options, Consumer<Happening> listener) throws IOException {
        var machine = Machine.real();
        if (machine.proc().self() != ProcessHandle.current().pid()) {
            throw new IOException("/proc is of another pid namespace than the spy. Run the spy in the host's.");
        }
        return start(options, listener, machine);
    }

    static HostWatcher start(WatchOptions options, Consumer<Happening> listener, Machine machine) throws IOException {
        Libc.load(Files.createDirectories(options.folder()));
        var watcher = new HostWatcher(options, listener, machine);
        try {
            watcher.begin();
        } catch (RuntimeException e) {
            watcher.exits.close();
            throw e;
        }
        return watcher;
    }

    /** The host of the one nova-compute that runs here, otherwise the machine's name as Nova would take it. */
    public static String defaultHost() {
        try {
            return defaultHost(Machine.real().proc());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String defaultHost(Proc proc) throws IOException {
        String machine = proc.hostName();
        var survey = new Survey(proc, new WatchOptions(machine, false, List.of(), Map.of(), Path.of("")));
        survey.refresh(false);
        var hosts = survey.take().candidates().stream()
                .map(Candidate::tenant)
                .filter(Tenant::compute)
                .map(tenant -> requireNonNullElse(tenant.host(), ""))
                .distinct()
                .toList();
        return hosts.size() == 1 && !hosts.get(0).isEmpty() ? hosts.get(0) : machine;
    }

    private void begin() {
        rehearse();
        Recall.State remembered = recall.read(bootId, options.host());
        survey.refresh(false);
        List<Candidate> candidates = survey.take().candidates();
        synchronized (layers) {
            carryover.restore(remembered, candidates);
        }
        scan(true);
        save();
        exits.start(this::exited);
        scanner.setDaemon(true);
        scanner.start();
    }

    /** Plays exits to nobody, so that the first real one finds its classes loaded and its call sites linked. */
    private void rehearse() {
        var stage = new Layers(proc, bootId, happening -> {}, slot -> false);
        var extras = new Guests(happening -> {});
        var pid = new Pid(proc.self(), 0);
        Stat self = proc.stat(proc.self());
        synchronized (stage) {
            for (int status : new int[] {Libc.SIGKILL, 1 << 8, 40, Ending.UNKNOWN}) {
                Slot slot = stage.add(new Slot("rehearsal"));
                stage.adopt(slot, new Tenant(pid, "", false, 0, null, 0, 0, false, Supervisor.NONE));
                slot.workers.add(self == null ? pid : self.pid());
                extras.started(pid, "");
                stage.exited(new Ending(pid, status));
                extras.exited(new Ending(pid, status));
            }
        }
    }

    private void tell(Happening happening) {
        if (closed) {
            return;
        }
        try {
            listener.accept(happening);
        } catch (RuntimeException e) {
            LOG.error("The listener failed on {}", happening, e);
        }
        unsaved.set(true);
    }

    private void exited(Ending ending) {
        synchronized (layers) {
            if (closed) {
                return;
            }
            if (guests.knows(ending.pid())) {
                guests.exited(ending);
            }
            if (layers.exited(ending)) {
                hurry = true;
            }
        }
        stale.set(true);
        bell.release();
    }

    private void run() {
        try {
            while (!closed) {
                if (bell.tryAcquire(TICK_MILLIS, TimeUnit.MILLISECONDS) && !hurry && !closed) {
                    Thread.sleep(AFTER_EXIT_MILLIS);
                }
                bell.drainPermits();
                hurry = false;
                try {
                    tick();
                } catch (RuntimeException e) {
                    LOG.error("Failed while looking at the host's processes", e);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** One round of the scanner's work. */
    synchronized void tick() throws InterruptedException {
        scan(false);
        feelPulses();
        List<Slot> doubted;
        synchronized (layers) {
            int before = layers.shown().size();
            layers.tick();
            unsaved.compareAndSet(false, layers.shown().size() != before);
            doubted = layers.takeDoubted();
        }
        save();
        for (Slot slot : doubted) {
            askSystemd(slot);
        }
        if (proc.now() >= trimAt) {
            trimAt = proc.now() + TRIM_MILLIS;
            commands.trimAll();
        }
    }

    /** Reads outside the monitor of the layers: /proc can block on a process that is short of memory. */
    void scan(boolean thorough) {
        synchronized (survey) {
            long number;
            boolean expectant = thorough;
            boolean due = stale.getAndSet(false);
            synchronized (layers) {
                number = layers.beginSurvey();
                for (Slot slot : layers.all()) {
                    expectant |= slot.awaitsSuccessor(proc.now());
                }
            }
            if (!survey.refresh(expectant) && !due && !thorough) {
                return;
            }
            Survey.Result found = survey.take();
            synchronized (layers) {
                if (!closed && matchmaker.match(found.candidates(), number)) {
                    stale.set(true);
                }
            }
            found.guests().forEach((pid, serverId) -> {
                synchronized (layers) {
                    if (!closed && !guests.knows(pid) && exits.watch(pid, false)) {
                        guests.started(pid, serverId);
                    }
                }
            });
            unsaved.set(true);
        }
    }

    private void feelPulses() {
        var living = new HashMap<Pid, Pulse>();
        synchronized (layers) {
            for (Slot slot : layers.all()) {
                Tenant tenant = slot.living();
                if (tenant != null) {
                    Pulse pulse = pulses.get(tenant.pid());
                    living.put(
                            tenant.pid(), pulse != null ? pulse : new Pulse(machine, tenant.pid(), tenant.compute()));
                }
            }
        }
        pulses = living;
        living.forEach((pid, pulse) -> {
            Pulse.Reading reading = pulse.take();
            synchronized (layers) {
                for (Slot slot : layers.all()) {
                    if (reading != null
                            && slot.holds(pid)
                            && slot.shown.condition() != reading.condition()
                            && !slot.killing
                            && proc.lives(pid)) {
                        layers.change(slot, reading.condition(), reading.detail());
                    }
                }
            }
        });
    }

    private void askSystemd(Slot slot) throws InterruptedException {
        Tenant tenant;
        synchronized (layers) {
            tenant = requireNonNull(slot.tenant);
        }
        Unit unit = Unit.of(tenant.supervisor(), commands, "systemd");
        synchronized (layers) {
            Condition told = slot.shown.condition();
            if (tenant.equals(slot.tenant)) {
                unit.correct(tenant.pid(), told)
                        .ifPresent(word -> layers.change(slot, word.condition(), word.detail()));
            }
        }
    }

    private void save() {
        synchronized (saving) {
            if (!unsaved.getAndSet(false)) {
                return;
            }
            Recall.State state;
            synchronized (layers) {
                // What changed after the closing was not told, and must be found again by the next run.
                if (closed) {
                    return;
                }
                state = carryover.state(bootId);
            }
            if (!recall.write(state)) {
                unsaved.set(true);
            }
        }
    }

    @Override
    public List<Watched> layers() {
        return layers.shown();
    }

    @Override
    public List<String> guests() {
        return guests.running();
    }

    @Override
    public List<Guest> guestProcesses() {
        synchronized (layers) {
            return guests.processes();
        }
    }

    @Override
    public Outcome restart(String layer, String process) throws InterruptedException {
        return closed ? new Outcome(Outcome.Result.REFUSED, "the spy is stopping") : restarter.restart(layer, process);
    }

    @Override
    public boolean mayEndGuests() {
        return options.endGuests();
    }

    @Override
    public Outcome endGuest(String serverId) throws InterruptedException {
        return endGuest(serverId, GuestEnder.PATIENCE);
    }

    Outcome endGuest(String serverId, Duration patience) throws InterruptedException {
        if (closed || !mayEndGuests()) {
            return new Outcome(
                    Outcome.Result.REFUSED, closed ? "the spy is stopping" : "the spy's settings do not allow it");
        }
        List<Pid> pids;
        synchronized (layers) {
            pids = guests.processesOf(serverId);
        }
        return new GuestEnder(proc, exits, options.host(), patience).end(serverId, pids);
    }

    @Override
    public void close() {
        Recall.State state;
        synchronized (layers) {
            if (closed) {
                return;
            }
            Slot compute = layers.get(Services.COMPUTE);
            // Only this run knows that it exited with status 0.
            if (compute != null && compute.unsettled != null && compute.unsettled.status() == 0) {
                layers.end(compute, compute.unsettled);
            }
            closed = true;
            state = carryover.state(bootId);
        }
        synchronized (saving) {
            recall.write(state);
        }
        bell.release();
        exits.close();
        Threads.ended(scanner);
    }
}
