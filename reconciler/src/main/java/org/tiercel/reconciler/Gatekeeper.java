package org.tiercel.reconciler;

import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.tiercel.core.Finding;
import org.tiercel.core.Silence;
import org.tiercel.core.repair.Control;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.core.repair.RepairRecord.State;

/** Puts repairs to the {@link Gate} and journals its answer, one at a time, so that each limit counts all of them. */
final class Gatekeeper {
    private final Journal journal;
    private final Supplier<Optional<String>> lease;
    private final Callable<List<Silence>> silences;
    private final Situation situation;
    private final Policy policy;
    private final InstantSource clock;

    Gatekeeper(
            Journal journal,
            Supplier<Optional<String>> lease,
            Callable<List<Silence>> silences,
            Situation situation,
            Policy policy,
            InstantSource clock) {
        this.journal = journal;
        this.lease = lease;
        this.silences = silences;
        this.situation = situation;
        this.policy = policy;
        this.clock = clock;
    }

    /** The path of the lease, while it is held. */
    Optional<String> lease() {
        return lease.get();
    }

    String heldLease() {
        return lease.get().orElseThrow(() -> new IllegalStateException("the lease has lapsed"));
    }

    /** Writes under the lease. False where the repair has been changed by someone else. */
    boolean write(Entry expected, Entry changed) throws Exception {
        var held = lease.get();
        return held.isPresent() && journal.replace(expected, changed, held.get());
    }

    /** Applies the brake where a mass failure calls for it. */
    Control brake(List<Finding> open) throws Exception {
        var switches = journal.switches();
        var mass = open.stream()
                .filter(finding -> finding.reason() == Finding.Reason.MASS_FAILURE
                        && !finding.id().equals(switches.released()))
                .map(Finding::id)
                .findFirst();
        if (mass.isEmpty() || mass.get().equals(switches.control().brakedBy())) {
            return switches.control();
        }
        return journal.flip(
                        old -> new Journal.Switches(new Control(old.control().paused(), mass.get()), old.released()),
                        heldLease())
                .control();
    }

    /** Asks anew each time: much can change while the cloud is being read. */
    Gate gate(List<Finding> open) throws Exception {
        return new Gate(
                policy,
                brake(open),
                silences.call(),
                situation.isWatching(),
                situation.halt(),
                open,
                journal.entries(),
                clock.instant());
    }

    /** Whether a running repair may make its first call now. */
    boolean letsBegin(Entry entry) throws Exception {
        var open = situation.openFindings();
        return open.isPresent() && gate(open.get()).hold(entry).isEmpty();
    }

    /** Why even a repair that has begun may make no further call. */
    Optional<String> silenced(Entry entry) throws Exception {
        return Gate.silenced(entry, silences.call(), clock.instant());
    }

    boolean isOff(Entry entry) {
        return policy.mode(entry.repair().kind()) == RepairMode.OFF;
    }

    synchronized void add(Entry entry, List<Finding> open) throws Exception {
        journal.add(entry.is(State.PROPOSED) ? gate(open).pass(entry) : entry, heldLease());
    }

    /**
     * Also for a running repair that has made no call yet: a pause or the brake must still stop it.
     *
     * @param lapse why it is no longer wanted
     * @return whether it runs
     */
    synchronized boolean reconsider(Entry entry, List<Finding> open, Optional<String> lapse) throws Exception {
        Entry next;
        if (isOff(entry)) {
            next = entry.with(State.SKIPPED, "this kind of repair has been turned off", clock.instant());
        } else if (lapse.isPresent()) {
            next = entry.with(State.SKIPPED, lapse.get(), clock.instant());
        } else {
            next = gate(open).pass(entry);
        }
        return (next.equals(entry) || write(entry, next)) && next.is(State.RUNNING);
    }
}
