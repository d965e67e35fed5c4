package org.tiercel.reconciler;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.curator.framework.CuratorFramework;
import org.tiercel.bus.Outlet;
import org.tiercel.core.Daemons;
import org.tiercel.core.Event;
import org.tiercel.core.Meters;
import org.tiercel.core.Words;
import org.tiercel.core.Worker;
import org.tiercel.core.audit.Examiner;
import org.tiercel.core.cloud.Cloud;
import org.tiercel.core.cloud.Hosts;
import org.tiercel.core.repair.Control;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.repair.Silencing;
import org.tiercel.core.repair.Steering;
import org.tiercel.core.spy.Spies;

/** Carries out repairs while it holds the lease, and lets an operator steer them whether it does or not. */
public final class Reconciler implements AutoCloseable {
    private static final Duration ROUND = Duration.ofMillis(250);
    private static final Duration QUICK_ROUND = Duration.ofMillis(100);
    private static final Duration SLOW_ROUND = Duration.ofMillis(500);
    /** Stored times have milliseconds, and a repair is compared with its stored self. */
    private static final InstantSource CLOCK = Clock.tickMillis(ZoneOffset.UTC);

    private final CuratorFramework zookeeper;
    private final ZooKeeperJournal journal;
    private final Lease lease;
    private final Epoch epoch;
    private final Silences silences;
    private final Worker repeating;
    private final Worker watching;
    private final Worker leading;
    private final Worker recovering;
    private final Worker mending;
    private final ExecutorService lanes = Executors.newCachedThreadPool(Daemons.named("repair"));
    private final Worker announcing;

    public Reconciler(
            Ensemble ensemble,
            Cloud cloud,
            Hosts hosts,
            Examiner examiner,
            Spies spies,
            Situation situation,
            Policy policy,
            Outlet<RepairRecord> outlet,
            Outlet<Event> events,
            Meters meters) {
        zookeeper = ensemble.connect();
        var absence = new Absence(ensemble.connectString());
        watching = Worker.start(
                "watching ZooKeeper",
                Duration.ofSeconds(1),
                () -> absence.note(zookeeper.getZookeeperClient().isConnected()));
        journal = new ZooKeeperJournal(zookeeper);
        lease = new Lease(zookeeper);
        epoch = new Epoch(zookeeper, lease::held, CLOCK);
        silences = new Silences(zookeeper, journal::isAvailable, events, CLOCK);
        var keeper = new Gatekeeper(journal, this::term, silences::standing, situation, policy, CLOCK);
        leading = Worker.start(
                "repairing requests", ROUND, new Leader(journal, keeper, cloud, situation, policy, CLOCK)::round);
        var around = new Surroundings(cloud, hosts, spies, situation, policy.recovery(), CLOCK);
        Outlet<Event> whileLeading = batch -> {
            if (!isLeader()) {
                throw new IOException("the lease was lost");
            }
            events.publish(batch);
        };
        var means = new Recoverer.Means(epoch::number, FenceAgent::new, whileLeading, lanes);
        mending = Worker.start(
                "repairing volumes and leaks",
                SLOW_ROUND,
                Recoverer.ofChores(journal, keeper, around, policy, means, examiner)::round);
        var recoverer = new Recoverer(journal, keeper, around, policy, means);
        recovering = Worker.start("repairing services and hosts", QUICK_ROUND, recoverer::round);
        repeating = Worker.start("repeating the silences", ROUND, () -> silences.repeat(term()));
        announcing =
                Worker.start("announcing repairs", ROUND, new Announcer(journal, this::term, outlet, meters)::round);
    }

    /** Pauses the repairs of a Tiercel that does not run. */
    public static void pause(Ensemble ensemble) throws IOException {
        try (var zookeeper = ensemble.connect();
                var journal = new ZooKeeperJournal(zookeeper)) {
            zookeeper.blockUntilConnected(1, TimeUnit.MINUTES);
            journal.flip(Journal.Switches::paused, null);
            journal.catchUp();
            // A pause lets a repair that has begun make its other calls.
            for (Entry entry : journal.entries()) {
                if (!entry.isOver() && entry.hasActed() && entry.hasCallsLeft()) {
                    journal.replace(entry, entry.doubted("it was restored from a backup", Instant.now()), null);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted", e);
        } catch (Exception e) {
            throw new IOException("Cannot pause the repairs: " + Words.cause(e), e);
        }
    }

    /**
     * Queues for the lease. Until then it only lets an operator steer.
     *
     * @param process tells this one from every other
     */
    public void stand(String process) {
        lease.stand(process, epoch::round);
    }

    /** Gives the lease up, and queues again. */
    public void standAside() {
        lease.standAside();
    }

    /** Gives the lease up for good, so that a standby need not wait for the rest of this process to stop. */
    public void resign() throws Exception {
        lease.resign();
    }

    /** Only for a process that has certainly exited. */
    public void strikeOff(String process) throws Exception {
        lease.strikeOff(process);
    }

    /** For the other parts that store things under its root, while it holds the lease. */
    public CuratorFramework zookeeper() {
        return zookeeper;
    }

    public Steering steering() {
        return new Desk(journal, CLOCK);
    }

    /** By a pause or the brake. True too where ZooKeeper cannot say. */
    public boolean isHeldBack() {
        try {
            Control control = steering().control();
            return control.paused() || control.brakedBy() != null;
        } catch (Steering.Refusal e) {
            return true;
        }
    }

    public Silencing silencing() {
        return silences;
    }

    /** Higher in each term of the lease than in any before; 0 when not leading. */
    public long epoch() {
        return epoch.number();
    }

    public boolean isLeader() {
        return term().isPresent();
    }

    /** The lease counts once its term has a number. */
    private Optional<String> term() {
        return lease.held().filter(path -> epoch.number() > 0);
    }

    public boolean isConnected() {
        return journal.isAvailable();
    }

    /** Interrupting a lane kills its fence agent, which must not outlive the lease. */
    private void stopLanes() {
        lanes.shutdownNow();
        try {
            lanes.awaitTermination(2, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() throws IOException {
        watching.close();
        leading.close();
        recovering.close();
        mending.close();
        stopLanes();
        announcing.close();
        repeating.close();
        lease.close();
        journal.close();
        zookeeper.close();
    }
}
