package org.tiercel.spy.watch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Decides which candidate is which layer's process. Callers hold the monitor of {@link Layers}. */
final class Matchmaker {
    /** How long a process that may be a passing command must have lived before a watch takes it. */
    private static final long PROBATION_MILLIS = 1000;
    /** A daemon forks twice, and a survey in between could see neither child. */
    private static final long DAEMONISING_MILLIS = 300;

    /** Tiercel refuses a heartbeat with more, and the host would fall silent. */
    private static final int MOST_LAYERS = 256;

    private final Proc proc;
    private final Exits exits;
    private final Layers layers;
    private final WatchOptions options;
    private boolean first = true;
    private boolean undecided;
    private boolean full;

    Matchmaker(Proc proc, Exits exits, Layers layers, WatchOptions options) {
        this.proc = proc;
        this.exits = exits;
        this.layers = layers;
        this.options = options;
    }

    /** Returns whether something was left for the next survey to decide. */
    boolean match(List<Candidate> candidates, long survey) {
        undecided = false;
        settle(candidates, survey);
        var free = new ArrayList<>(candidates);
        free.removeIf(this::isOrphan);
        for (Slot slot : layers.all()) {
            keepUp(slot, free);
        }
        matchCompute(free);
        for (var watch : options.watches()) {
            matchWatch(watch.layer(), free);
        }
        free.removeIf(candidate -> !candidate.discovered() || holder(candidate) != null);
        // Those that have a layer waiting for their very command line choose first.
        free.removeIf(candidate -> succeed(candidate, true));
        free.removeIf(candidate -> succeed(candidate, false));
        for (Candidate candidate : free) {
            if (hasRoom()) {
                adopt(new Slot(freeName(candidate.tenant().program())), candidate, null);
            }
        }
        first = false;
        return undecided;
    }

    /** One place is kept for nova-compute. */
    private boolean hasRoom() {
        boolean room = layers.all().stream().filter(slot -> !slot.isCompute()).count() < MOST_LAYERS - 1;
        if (!room && !full) {
            LoggerFactory.getLogger(Matchmaker.class)
                    .warn("A spy can report {} layers at most, so some services are not watched.", MOST_LAYERS);
        }
        full = !room;
        return room;
    }

    private void settle(List<Candidate> candidates, long survey) {
        Slot slot = layers.get(Services.COMPUTE);
        if (slot == null || slot.unsettled == null) {
            return;
        }
        Ending ending = slot.unsettled;
        if (survey <= slot.unsettledSurvey
                || (ending.status() == 0 && proc.now() - slot.unsettledAt < DAEMONISING_MILLIS)) {
            undecided = true;
            return;
        }
        Tenant parent = requireNonNull(slot.tenant);
        for (Candidate candidate : candidates) {
            if (candidate.tenant().forkOf(parent)
                    && candidate.tenant().fingerprint() == parent.fingerprint()
                    && !isOrphan(candidate)
                    && exits.watch(candidate.pid(), true)) {
                layers.handOver(slot, candidate.tenant());
                return;
            }
        }
        layers.end(slot, ending);
    }

    private boolean isOrphan(Candidate candidate) {
        return holder(candidate) == null
                && layers.all().stream()
                        .flatMap(slot -> slot.departed.stream())
                        .anyMatch(departed -> departed.left(candidate.tenant()));
    }

    private @Nullable Slot holder(Candidate candidate) {
        return layers.all().stream()
                .filter(slot -> isOwn(slot, candidate))
                .findFirst()
                .orElse(null);
    }

    /** A web server is a candidate once for each service in it; any other process only once, whatever it execs. */
    private static boolean isOwn(Slot slot, Candidate candidate) {
        Tenant tenant = slot.living();
        Tenant other = candidate.tenant();
        return tenant != null
                && tenant.pid().equals(other.pid())
                && (tenant.program().equals(other.program()) || tenant.fingerprint() != other.fingerprint());
    }

    /** Follows a living layer's title and workers, and holds back what may be its successor or its orphan. */
    private void keepUp(Slot slot, List<Candidate> free) {
        Tenant tenant = slot.living();
        if (tenant == null) {
            return;
        }
        if (!proc.lives(tenant.pid())) {
            undecided |= free.removeIf(candidate -> candidate.tenant().program().equals(tenant.program()));
            return;
        }
        for (Candidate candidate : free) {
            if (isOwn(slot, candidate)) {
                slot.tenant = candidate.tenant();
                Fit fit = slot.watch == null ? null : candidate.fits().get(slot.watch);
                slot.fit = fit != null && fit.betterThan(slot.fit) ? fit : slot.fit;
                takeWorkers(slot, candidate);
                layers.reviewRestartable(slot);
            }
        }
    }

    private void takeWorkers(Slot slot, Candidate candidate) {
        // One that has just exited stays until its exit is told; one that became another program does not.
        slot.workers.removeIf(worker -> !candidate.workers().contains(worker) && proc.lives(worker));
        for (Pid worker : candidate.workers()) {
            if (exits.watch(worker, false)) {
                slot.workers.add(worker);
            }
        }
    }

    private void matchCompute(List<Candidate> free) {
        List<Candidate> computes =
                free.stream().filter(candidate -> candidate.tenant().compute()).toList();
        free.removeAll(computes);
        Slot slot = layers.get(Services.COMPUTE);
        Tenant before = slot == null || slot.tenant == null || !slot.tenant.compute() ? null : slot.tenant;
        String host = before != null ? before.host() : options.host();
        List<Candidate> named = computes.stream()
                .filter(candidate -> !candidate.fits().isEmpty())
                .toList();
        // A watch whose text fits the computes of several hosts names none but this host's.
        boolean unambiguous = named.stream()
                        .map(candidate -> Optional.ofNullable(candidate.tenant().host()))
                        .distinct()
                        .count()
                == 1;
        for (Candidate candidate : computes) {
            String its = candidate.tenant().host();
            boolean sameHost = options.host().equals(its) || (its != null && its.equals(host));
            boolean watched = named.contains(candidate)
                    && (sameHost
                            || candidate.fits().containsValue(Fit.PINNED)
                            || (before == null
                                    ? unambiguous
                                    : its == null
                                            && before.fingerprint()
                                                    == candidate.tenant().fingerprint()));
            slot = layers.get(Services.COMPUTE);
            Tenant living = slot == null ? null : slot.living();
            String watch = watched ? Collections.min(candidate.fits().keySet()) : null;
            if (slot != null && slot.holds(candidate.pid())) {
                rename(slot, watch);
            } else if (slot != null && living != null && living.compute()) {
                if ((watched || sameHost)
                        && slot.copies.stream().noneMatch(copy -> copy.pid().equals(candidate.pid()))
                        && proc.lives(living.pid())
                        && exits.watch(candidate.pid(), true)) {
                    slot.copies.add(candidate.tenant());
                }
            } else if (watched || candidate.discovered()) {
                slot = slot != null ? slot : new Slot(Services.COMPUTE);
                if (adopt(slot, candidate, watch)) {
                    rename(slot, watch);
                }
            }
        }
    }

    /** Whatever a watch called nova-compute, it has no layer of that name. */
    private void rename(Slot compute, @Nullable String watch) {
        if (watch == null) {
            return;
        }
        compute.watch = watch;
        Slot alias = layers.get(watch);
        if (alias != null && !alias.isCompute()) {
            layers.remove(alias);
        }
        layers.reviewRestartable(compute);
    }

    private void matchWatch(String watch, List<Candidate> free) {
        Slot compute = layers.get(Services.COMPUTE);
        if (compute != null
                && compute.tenant != null
                && compute.tenant.compute()
                && (watch.equals(compute.watch) || watch.equals(compute.name))) {
            return;
        }
        Slot slot = requireNonNullElse(layers.get(watch), new Slot(watch));
        var ranked = free.stream()
                .filter(candidate -> candidate.fits().containsKey(watch))
                .sorted(Comparator.comparing(
                        candidate -> requireNonNull(candidate.fits().get(watch))))
                .toList();
        for (Candidate candidate : ranked) {
            Fit fit = requireNonNull(candidate.fits().get(watch));
            Slot holder = holder(candidate);
            if (slot.holds(candidate.pid())) {
                slot.watch = watch;
                return;
            }
            boolean available = holder == null || (holder.watch == null && (slot.tenant == null || fit == Fit.PINNED));
            if (available && suits(slot, candidate, fit) && adopt(slot, candidate, watch)) {
                if (holder != null) {
                    layers.remove(holder);
                }
                return;
            }
        }
        if (layers.get(watch) == null) {
            layers.absent(watch);
        }
    }

    private boolean suits(Slot slot, Candidate candidate, Fit fit) {
        Tenant before = slot.tenant;
        if (slot.fit.betterThan(fit) || (slot.isCompute() && fit == Fit.MENTION)) {
            return false;
        }
        if (slot.living() != null && !fit.betterThan(slot.fit)) {
            return false;
        }
        boolean evident = first
                || fit.betterThan(Fit.ARGUMENT)
                || (before != null && before.fingerprint() == candidate.tenant().fingerprint());
        if (!evident && proc.now() - candidate.pid().start() < PROBATION_MILLIS) {
            undecided = true;
            return false;
        }
        return true;
    }

    private boolean succeed(Candidate candidate, boolean sameCommand) {
        Tenant tenant = candidate.tenant();
        for (Slot slot : layers.all()) {
            Tenant before = slot.tenant;
            if (slot.watch == null
                    && before != null
                    && slot.living() == null
                    && before.program().equals(tenant.program())
                    && (!sameCommand || before.fingerprint() == tenant.fingerprint())) {
                adopt(slot, candidate, null);
                return true;
            }
        }
        return false;
    }

    private String freeName(String service) {
        String name = service;
        for (int number = 2; layers.get(name) != null; number++) {
            name = service + "-" + number;
        }
        return name;
    }

    private boolean adopt(Slot slot, Candidate candidate, @Nullable String watch) {
        if (!exits.watch(candidate.pid(), true)) {
            return false;
        }
        if (watch != null) {
            slot.watch = watch;
            slot.fit = requireNonNull(candidate.fits().get(watch));
        }
        layers.adopt(layers.add(slot), candidate.tenant());
        takeWorkers(slot, candidate);
        return true;
    }
}
