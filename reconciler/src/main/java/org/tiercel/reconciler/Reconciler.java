package org.tiercel.reconciler;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneOffset;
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
            String node,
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
        lease = new Lease(zookeeper, node);
        epoch = new Epoch(zookeeper, lease::held, CLOCK);
        silences = new Silences(zookeeper, journal::isAvailable, events, CLOCK);
        var keeper = new Gatekeeper(journal, lease::held, silences::standing, situation, policy, CLOCK);
        leading = Worker.start(
                "repairing requests", ROUND, new Leader(journal, keeper, cloud, situation, policy, CLOCK)::round);
        var around = new Surroundings(cloud, hosts, spies, situation, policy.recovery(), CLOCK);
        var means = new Recoverer.Means(epoch::number, FenceAgent::new, events, lanes);
        mending = Worker.start(
                "repairing volumes and leaks",
                SLOW_ROUND,
                Recoverer.ofChores(journal, keeper, around, policy, means, examiner)::round);
        var recoverer = new Recoverer(journal, keeper, around, policy, means);
        recovering = Worker.start("repairing services and hosts", QUICK_ROUND, () -> {
            epoch.round();
            recoverer.round();
        });
        repeating = Worker.start("repeating the silences", ROUND, () -> silences.repeat(lease.held()));
        announcing =
                Worker.start("announcing repairs", ROUND, new Announcer(journal, lease::held, outlet, meters)::round);
    }

    /** Pauses the repairs of a Tiercel that does not run. */
    public static void pause(Ensemble ensemble) throws IOException {
        try (var zookeeper = ensemble.connect();
                var journal = new ZooKeeperJournal(zookeeper)) {
            zookeeper.blockUntilConnected(1, TimeUnit.MINUTES);
            journal.flip(Journal.Switches::paused, null);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted", e);
        } catch (Exception e) {
            throw new IOException("Cannot pause the repairs: " + Words.cause(e), e);
        }
    }

    /** For the other parts that store things under its root, while it holds the lease. */
    public CuratorFramework zookeeper() {
        return zookeeper;
    }

    public Steering steering() {
        return new Desk(journal, CLOCK);
    }

    public Silencing silencing() {
        return silences;
    }

    /** Higher in each term of the lease than in any before; 0 when not leading. */
    public long epoch() {
        return epoch.number();
    }

    public boolean isLeader() {
        return lease.held().isPresent();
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
