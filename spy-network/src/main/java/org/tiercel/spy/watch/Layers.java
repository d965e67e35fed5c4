package org.tiercel.spy.watch;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Words;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Watched;
import org.tiercel.core.spy.Watched.Condition;

/**
 * The layers' conditions, and every change to them. Callers hold its monitor, which also puts the listener's calls in
 * order. An exit waits for that monitor, so nothing slow happens under it.
 */
final class Layers {
    private record WorkerDeath(Slot slot, Pid parent, Ending ending, long at) {}

    private static final long FORGET_MILLIS = Duration.ofDays(7).toMillis();
    private static final long SUCCESSOR_MILLIS = 60_000;
    /** When a whole group is killed, a worker's exit may come just before its parent's. */
    private static final long PARENT_MILLIS = 200;
    /** A fork that ends sooner was an errand, not a worker. */
    private static final long WORKER_MILLIS = 1000;

    private final Proc proc;
    private final String bootId;
    private final Consumer<Happening> listener;
    private final Predicate<Slot> restartable;
    private final Map<String, Slot> slots = new TreeMap<>();
    private final List<WorkerDeath> deaths = new ArrayList<>();
    private final List<Slot> doubted = new ArrayList<>();
    private volatile List<Watched> shown = List.of();
    private long surveys;

    Layers(Proc proc, String bootId, Consumer<Happening> listener, Predicate<Slot> restartable) {
        this.proc = proc;
        this.bootId = bootId;
        this.listener = listener;
        this.restartable = restartable;
    }

    /** Needs no monitor. */
    List<Watched> shown() {
        return shown;
    }

    List<Slot> all() {
        return List.copyOf(slots.values());
    }

    @Nullable
    Slot get(String name) {
        return slots.get(name);
    }

    /** Tells nobody. */
    Slot add(Slot slot) {
        slots.put(slot.name, slot);
        return slot;
    }

    void remove(Slot slot) {
        slots.remove(slot.name);
        publish();
    }

    void publish() {
        var all = new ArrayList<Watched>(slots.size());
        for (Slot slot : slots.values()) {
            all.add(slot.shown);
        }
        shown = Collections.unmodifiableList(all);
    }

    /** Numbers a survey that is about to begin, so that it is known to have begun after an exit. */
    long beginSurvey() {
        return ++surveys;
    }

    void absent(String watch) {
        Slot slot = add(new Slot(watch));
        slot.watch = watch;
        show(slot, slot.shown);
    }

    void adopt(Slot slot, Tenant tenant) {
        slot.tenant = tenant;
        slot.workers.clear();
        slot.copies.clear();
        slot.expectedBy = 0;
        slot.unsettled = null;
        Pid pid = tenant.pid();
        String process = pid.name(bootId);
        show(
                slot,
                new Watched(
                        slot.name,
                        process,
                        Condition.RUNNING,
                        Pulse.running(pid).detail(),
                        restartable.test(slot)));
    }

    /** The service never stopped, so it stays the same incarnation: a new one would say that its requests are dead. */
    void handOver(Slot slot, Tenant heir) {
        slot.tenant = heir;
        slot.unsettled = null;
        slot.workers.clear();
        change(slot, Condition.RUNNING, Pulse.running(heir.pid()).detail());
    }

    void change(Slot slot, Condition condition, String detail) {
        Watched before = slot.shown;
        var after = new Watched(slot.name, before.process(), condition, detail, before.restartable());
        if (condition == before.condition()) {
            slot.shown = after;
            publish();
        } else {
            show(slot, after);
        }
    }

    void reviewRestartable(Slot slot) {
        Watched was = slot.shown;
        if (restartable.test(slot) != was.restartable()) {
            slot.shown = new Watched(was.layer(), was.process(), was.condition(), was.detail(), !was.restartable());
            publish();
            listener.accept(new Happening.LayerChanged(slot.shown));
        }
    }

    private void show(Slot slot, Watched now) {
        slot.shown = now;
        slot.since = proc.now();
        publish();
        listener.accept(new Happening.LayerChanged(now));
        notifyAll();
    }

    /** Returns whether a survey must follow before the exit can be told. */
    boolean exited(Ending ending) {
        boolean unsettled = false;
        for (Slot slot : all()) {
            if (slot.holds(ending.pid())) {
                unsettled |= mainExited(slot, ending);
            } else if (slot.workers.remove(ending.pid())) {
                workerExited(slot, ending);
            }
            for (int at = slot.copies.size() - 1; at >= 0; at--) {
                if (slot.copies.get(at).pid().equals(ending.pid())) {
                    slot.copies.remove(at);
                }
            }
        }
        return unsettled;
    }

    private boolean mainExited(Slot slot, Ending ending) {
        if (!slot.copies.isEmpty()) {
            slot.depart(proc.afterEveryStart(), ending.condition() == Condition.CRASHED);
            handOver(slot, slot.copies.remove(0));
        } else if (slot.isCompute() && !slot.killing && (ending.status() == 0 || ending.status() == Ending.UNKNOWN)) {
            slot.unsettled = ending;
            slot.unsettledSurvey = surveys;
            slot.unsettledAt = proc.now();
            return true;
        } else {
            end(slot, ending);
        }
        return false;
    }

    void end(Slot slot, Ending ending) {
        int orphans = 0;
        for (Pid worker : slot.isCompute() ? Set.<Pid>of() : slot.workers) {
            orphans += proc.lives(worker) ? 1 : 0;
        }
        slot.unsettled = null;
        slot.depart(proc.afterEveryStart(), ending.condition() == Condition.CRASHED);
        if (slot.killing) {
            slot.expectedBy = proc.now() + SUCCESSOR_MILLIS;
            change(
                    slot,
                    Condition.STOPPED,
                    "Tiercel restarted it, and killed process " + ending.pid().number());
            return;
        }
        String rest = orphans == 0 ? "" : "; " + Words.count(orphans, "worker") + " outlived it";
        change(slot, ending.condition(), ending.detail() + rest);
        if (ending.condition().died()
                && requireNonNull(slot.tenant).supervisor().kind() == Supervisor.Kind.SYSTEMD) {
            doubted.add(slot);
        }
    }

    /** The layers whose latest exit systemd may know more about; each is given once. */
    List<Slot> takeDoubted() {
        var taken = List.copyOf(doubted);
        doubted.clear();
        return taken;
    }

    private void workerExited(Slot slot, Ending ending) {
        Tenant parent = slot.living();
        long now = proc.now();
        if (parent != null
                && !slot.isCompute()
                && !slot.killing
                && ending.condition() == Condition.CRASHED
                && now - ending.pid().start() >= WORKER_MILLIS) {
            deaths.add(new WorkerDeath(slot, parent.pid(), ending, now));
        }
    }

    /** Makes the stop that a restart caused into the crash that it has turned out to be. */
    void abandon(Slot slot, String why) {
        if (slot.expectedBy != 0) {
            slot.expectedBy = 0;
            change(slot, Condition.CRASHED, "Tiercel killed it to restart it, but " + why);
        }
    }

    /** Does what only the passing of time brings about. */
    void tick() {
        long now = proc.now();
        while (!deaths.isEmpty() && now - deaths.get(0).at() >= PARENT_MILLIS) {
            WorkerDeath death = deaths.remove(0);
            if (death.slot().holds(death.parent()) && proc.lives(death.parent())) {
                listener.accept(new Happening.WorkerDied(
                        death.slot().name, "worker " + death.ending().detail()));
            }
        }
        for (Slot slot : all()) {
            if (slot.expectedBy != 0 && now >= slot.expectedBy) {
                abandon(slot, "no successor came within a minute");
            } else if (slot.watch == null
                    && slot.shown.condition() == Condition.STOPPED
                    && now - slot.since >= FORGET_MILLIS) {
                remove(slot);
            }
        }
    }
}
