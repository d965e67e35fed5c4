package org.tiercel.spy.watch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Words;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Outcome.Result;
import org.tiercel.core.spy.Watched.Condition;

/** Restarts a layer: makes sure that the old process is gone and that nobody else starts a new one, then starts it. */
final class Restarter {
    private static final Logger LOG = LoggerFactory.getLogger(Restarter.class);
    private static final long EXIT_MILLIS = 10_000;
    /** How long a supervisor is given to start a successor by itself. */
    private static final long SUPERVISOR_MILLIS = 1500;

    private static final Duration COMMAND_DEADLINE = Duration.ofSeconds(60);

    private final Proc proc;
    private final Exits exits;
    private final Layers layers;
    private final Restarts restarts;
    private final Runnable survey;

    /** @param survey brings the layers up to date, and saves them */
    Restarter(Proc proc, Exits exits, Layers layers, Restarts restarts, Runnable survey) {
        this.proc = proc;
        this.exits = exits;
        this.layers = layers;
        this.restarts = restarts;
        this.survey = survey;
    }

    Outcome restart(String layer, String process) throws InterruptedException {
        survey.run();
        Slot slot;
        Tenant tenant;
        List<String> command;
        synchronized (layers) {
            slot = layers.get(layer);
            if (slot == null) {
                return refused(layer, "the spy watches no such layer");
            }
            String obstacle = slot.restarting ? "a restart is under way" : obstacle(slot, process);
            if (obstacle != null) {
                return refused(layer, obstacle);
            }
            tenant = requireNonNull(slot.tenant);
            command = requireNonNull(restarts.command(slot));
            slot.restarting = true;
        }
        try {
            return restart(slot, process, tenant, command);
        } finally {
            synchronized (layers) {
                slot.restarting = false;
                slot.killing = false;
            }
            survey.run();
        }
    }

    private @Nullable String obstacle(Slot slot, String process) {
        String obstacle = restarts.obstacle(slot);
        if (obstacle != null) {
            return obstacle;
        }
        if (!slot.shown.process().equals(process)) {
            return "it has had another process since";
        }
        if (slot.shown.condition() == Condition.STOPPED || slot.unsettled != null) {
            return slot.expectedBy != 0 ? "a restart is under way" : "it was stopped on purpose";
        }
        return slot.copies.isEmpty() ? null : "more than one process runs for it";
    }

    private Outcome restart(Slot slot, String process, Tenant tenant, List<String> command)
            throws InterruptedException {
        Unit unit = unit(slot, tenant);
        Set<Pid> guests = guestsIn(slot, tenant);
        if (guests.contains(tenant.pid())) {
            return refused(slot.name, "its process is a guest");
        }
        boolean kill;
        synchronized (layers) {
            if (slot.shown.process().equals(process)) {
                unit.correct(tenant.pid(), slot.shown.condition())
                        .ifPresent(word -> layers.change(slot, word.condition(), word.detail()));
            }
            String obstacle = unit.stopping() ? "systemd is stopping it" : obstacle(slot, process);
            if (obstacle != null) {
                return refused(slot.name, obstacle);
            }
            kill = slot.living() != null;
            String problem = kill ? kill(slot, guests) : null;
            if (problem != null) {
                return new Outcome(Result.FAILED, problem);
            }
        }
        if (succeeded(slot, process) || unit(slot, tenant).starting()) {
            return kill
                    ? new Outcome(
                            Result.DONE,
                            "killed process " + tenant.pid().number() + ", and its supervisor starts it again")
                    : refused(slot.name, "its supervisor is starting it again");
        }
        var result = restarts.commands()
                .run(command, "restart-" + slot.name, COMMAND_DEADLINE, pid -> isOrStarted(slot, process, pid));
        if (result.problem() == null) {
            return new Outcome(Result.DONE, "started " + slot.name + " with " + Words.printable(command.get(0)));
        }
        // What it printed stays on the host: nobody knows what is in it.
        String problem = result.problem() + (result.output().isBlank() ? "" : "; its output is in the spy's folder");
        LOG.warn("Could not restart {}: {}", slot.name, problem);
        survey.run();
        synchronized (layers) {
            layers.abandon(slot, problem);
        }
        return new Outcome(Result.FAILED, problem);
    }

    /** Any process may exec a guest, as libvirt's forks do. Read outside the monitor, since /proc can block. */
    private Set<Pid> guestsIn(Slot slot, Tenant tenant) {
        var family = new HashSet<>(Set.of(tenant.pid()));
        synchronized (layers) {
            family.addAll(slot.workers);
        }
        family.removeIf(pid -> !proc.lives(pid)
                || !GuestTitles.isGuest(CommandLine.parse(requireNonNullElse(proc.text(pid.number(), "cmdline"), ""))));
        return family;
    }

    private Unit unit(Slot slot, Tenant tenant) throws InterruptedException {
        return Unit.of(tenant.supervisor(), restarts.commands(), "unit-" + slot.name);
    }

    /** Returns what went wrong, if anything. Waiting lets go of the monitor. */
    private @Nullable String kill(Slot slot, Set<Pid> guests) throws InterruptedException {
        Pid pid = requireNonNull(slot.tenant).pid();
        var workers =
                slot.workers.stream().filter(worker -> !guests.contains(worker)).toList();
        if (!exits.kill(pid)) {
            return "the spy may not kill process " + pid.number();
        }
        slot.killing = true;
        workers.forEach(exits::kill);
        long deadline = proc.now() + EXIT_MILLIS;
        while (slot.holds(pid) || !workers.stream().allMatch(exits::gone)) {
            if (proc.now() >= deadline) {
                String problem =
                        "a process has not exited " + Words.of(Duration.ofMillis(EXIT_MILLIS)) + " after SIGKILL";
                layers.abandon(slot, problem);
                return problem;
            }
            layers.wait(20);
        }
        slot.killing = false;
        return null;
    }

    private boolean succeeded(Slot slot, String process) throws InterruptedException {
        synchronized (layers) {
            long deadline = slot.since + SUPERVISOR_MILLIS;
            for (long left; slot.shown.process().equals(process) && (left = deadline - proc.now()) > 0; ) {
                layers.wait(left);
            }
        }
        survey.run();
        synchronized (layers) {
            return !slot.shown.process().equals(process);
        }
    }

    /** Whether the command has become the layer's new process, as one that runs it in the foreground does. */
    private boolean isOrStarted(Slot slot, String process, long command) {
        Tenant successor;
        long since;
        synchronized (layers) {
            successor = slot.shown.process().equals(process) ? null : slot.living();
            since = slot.since;
        }
        // A start script gets some time to end by itself, and to say that it failed.
        return successor != null && (successor.pid().number() == command || proc.now() - since >= EXIT_MILLIS);
    }

    private static Outcome refused(String layer, String why) {
        return new Outcome(Result.REFUSED, Words.shorten(Words.printable(layer), 80) + " was not restarted: " + why);
    }
}
