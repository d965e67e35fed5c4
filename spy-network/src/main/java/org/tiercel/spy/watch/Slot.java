package org.tiercel.spy.watch;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.spy.Watched;
import org.tiercel.core.spy.Watched.Condition;

/** One layer, through all its processes. {@link Layers} guards it. */
final class Slot {
    /**
     * A process that has exited, by which its orphans are known.
     *
     * @param at when that was noticed
     */
    record Departed(Tenant tenant, long at, boolean crashed) {
        Departed {
            requireNonNull(tenant);
        }

        /** A daemon's child is no orphan: it has a session of its own, and its parent left in good order. */
        boolean left(Tenant other) {
            return other.forkOf(tenant)
                    && other.pid().start() <= at
                    && (other.session() == tenant.session() || (crashed && tenant.stack() != 0));
        }
    }

    /** What outlasts the spy. */
    record Saved(
            Watched shown,
            @Nullable String watch,
            int watchHash,
            Fit fit,
            @Nullable Tenant tenant,
            List<Tenant> copies,
            List<Departed> departed,
            long since,
            long expectedBy) {
        Saved {
            requireNonNull(shown.layer());
            requireNonNull(shown.process());
            requireNonNull(shown.condition());
            requireNonNull(shown.detail());
            requireNonNull(fit);
            copies = List.copyOf(copies);
            departed = List.copyOf(departed);
        }
    }

    private static final int MOST_DEPARTED = 4;
    private static final long BRIEF_STOP_MILLIS = 600_000;

    final String name;
    Watched shown;
    /** The name of the watch that found it, if one did. */
    @Nullable
    String watch;

    Fit fit = Fit.MENTION;
    /** Its latest process, living or not. */
    @Nullable
    Tenant tenant;
    /** Other nova-computes of the same host that were seen to live beside the tenant. */
    final List<Tenant> copies = new ArrayList<>();

    final List<Departed> departed = new ArrayList<>();
    final Set<Pid> workers = new HashSet<>();
    /** When its condition last changed. */
    long since;
    /** When the process that Tiercel killed must have a successor, or 0. */
    long expectedBy;
    /** An exit that is not told yet, because the process may only have daemonised. */
    @Nullable
    Ending unsettled;

    long unsettledSurvey;
    long unsettledAt;
    boolean restarting;
    boolean killing;

    Slot(String name) {
        this.name = name;
        shown = new Watched(name, "", Condition.ABSENT, "no such process has been seen", false);
    }

    Slot(Saved saved) {
        name = saved.shown().layer();
        shown = saved.shown();
        watch = saved.watch();
        fit = saved.fit();
        tenant = saved.tenant();
        copies.addAll(saved.copies());
        departed.addAll(saved.departed());
        since = saved.since();
        expectedBy = saved.expectedBy();
    }

    Saved save(int watchHash) {
        return new Saved(shown, watch, watchHash, fit, tenant, copies, departed, since, expectedBy);
    }

    /** Its process, if that is thought to live. */
    @Nullable
    Tenant living() {
        return shown.condition().lives() ? tenant : null;
    }

    boolean holds(Pid pid) {
        Tenant living = living();
        return living != null && living.pid().equals(pid);
    }

    boolean awaitsSuccessor(long now) {
        return shown.condition().died() || (shown.condition() == Condition.STOPPED && now - since < BRIEF_STOP_MILLIS);
    }

    boolean isCompute() {
        return name.equals(Services.COMPUTE);
    }

    void depart(long now, boolean crashed) {
        if (departed.size() == MOST_DEPARTED) {
            departed.remove(0);
        }
        departed.add(new Departed(requireNonNull(tenant), now, crashed));
        workers.clear();
    }
}
