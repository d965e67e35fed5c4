package org.tiercel.reconciler;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Words;
import org.tiercel.core.Worker;

/**
 * The right to lead, which one process holds at a time. Candidates queue in ephemeral znodes, and the first keeps
 * writing to its own. It counts {@link #HOLDS} from when it sent a write, and a rival counts the longer {@link #TERM}
 * from when it saw that write, each by its own clock that never jumps. So a leader that was frozen or cut off knows
 * that it no longer leads without being told.
 *
 * <p>Curator's latch would not do: it believes in its lease until an event says otherwise, and its successor waits
 * for a session to expire on ZooKeeper's tick.
 */
final class Lease implements AutoCloseable {
    static final Duration HOLDS = Duration.ofSeconds(3);
    static final Duration TERM = Duration.ofMillis(3500);

    private static final Logger LOG = LoggerFactory.getLogger(Lease.class);
    private static final Duration RENEW = Duration.ofMillis(500);
    private static final Duration LOOK = Duration.ofMillis(250);
    private static final String LINE = "/lease";
    private static final int SEQUENCE_DIGITS = 10;

    private record Hold(String path, long untilNanos) {}

    private record Seen(String path, int version, long sinceNanos) {}

    private final CuratorFramework zookeeper;
    private final Semaphore news = new Semaphore(0);
    private final Watcher wake = event -> news.release();
    private volatile @Nullable String candidate;
    private volatile @Nullable Hold hold;
    private volatile boolean toTheBack;
    private @Nullable Worker worker;
    private @Nullable String own;
    private @Nullable Seen seen;

    Lease(CuratorFramework zookeeper) {
        this.zookeeper = zookeeper;
    }

    /**
     * Joins the queue, once.
     *
     * @param name tells this process from every other, also from its own restarts
     * @param renewed runs after each renewal, and must be quick
     */
    synchronized void stand(String name, Worker.Job renewed) {
        candidate = name;
        worker = Worker.start("keeping the lease", Duration.ZERO, () -> {
            Duration rest = LOOK;
            try {
                if (zookeeper.getZookeeperClient().isConnected() && step(name)) {
                    renewed.run();
                    rest = RENEW;
                }
            } catch (KeeperException.NoNodeException | KeeperException.BadVersionException e) {
                rest = Duration.ZERO; // The queue has moved on.
            } catch (KeeperException.ConnectionLossException | KeeperException.SessionExpiredException e) {
                LOG.debug("The lease waits for ZooKeeper: {}", Words.cause(e));
            }
            if (news.tryAcquire(rest.toMillis(), TimeUnit.MILLISECONDS)) {
                news.drainPermits();
            }
        });
    }

    /** The path of the lease's znode, while this process holds it. */
    Optional<String> held() {
        return Optional.ofNullable(hold)
                .filter(known -> known.untilNanos() - System.nanoTime() > 0)
                .map(Hold::path);
    }

    /** Lets the next in the queue lead. */
    void standAside() {
        toTheBack = true;
        news.release();
    }

    /** Takes a process that has certainly exited out of the queue, so that nobody waits for it. */
    void strikeOff(String name) throws Exception {
        if (name.equals(candidate)) {
            return;
        }
        for (String path : line()) {
            try {
                if (new String(zookeeper.getData().forPath(path), UTF_8).equals(name)) {
                    zookeeper.delete().forPath(path);
                }
            } catch (KeeperException.NoNodeException e) {
                // Another standby was quicker.
            }
        }
    }

    /** @return whether the lease was renewed */
    private boolean step(String name) throws Exception {
        if (toTheBack) {
            leave();
            toTheBack = false;
        }
        String path = own;
        if (path == null) {
            path = zookeeper
                    .create()
                    .creatingParentsIfNeeded()
                    .withMode(CreateMode.EPHEMERAL_SEQUENTIAL)
                    .forPath(LINE + "/" + UUID.randomUUID() + "-", name.getBytes(UTF_8));
            own = path;
        }
        var line = line();
        if (!line.contains(path)) {
            leave();
            news.release();
            return false;
        }
        if (line.get(0).equals(path)) {
            return renew(path, name);
        }
        awaitSilenceOf(line.get(0));
        return false;
    }

    private List<String> line() throws Exception {
        return zookeeper.getChildren().usingWatcher(wake).forPath(LINE).stream()
                .sorted(Comparator.comparing(name -> name.substring(name.length() - SEQUENCE_DIGITS)))
                .map(name -> LINE + "/" + name)
                .toList();
    }

    /** A write, since only that passes through a quorum: a server that is cut off still answers reads. */
    private boolean renew(String path, String name) throws Exception {
        long sent = System.nanoTime();
        Stat stat = zookeeper.setData().forPath(path, name.getBytes(UTF_8));
        var session = zookeeper.getZookeeperClient().getZooKeeper();
        if (stat.getEphemeralOwner() != session.getSessionId()) {
            leave(); // It belongs to a session that nothing keeps alive.
            return false;
        }
        long holds = Math.min(HOLDS.toNanos(), TimeUnit.MILLISECONDS.toNanos(session.getSessionTimeout() / 2));
        hold = new Hold(path, sent + holds);
        return true;
    }

    private void awaitSilenceOf(String first) throws Exception {
        Stat stat = zookeeper.checkExists().forPath(first);
        long now = System.nanoTime();
        Seen before = seen;
        if (stat == null) {
            news.release();
        } else if (before == null || !before.path().equals(first) || before.version() != stat.getVersion()) {
            seen = new Seen(first, stat.getVersion(), now);
        } else if (now - before.sinceNanos() >= TERM.toNanos()) {
            zookeeper.delete().withVersion(before.version()).forPath(first);
            LOG.info("The lease was not renewed in time, and has been taken from its holder");
        }
    }

    private void leave() throws Exception {
        hold = null;
        String path = own;
        if (path != null) {
            zookeeper.delete().quietly().forPath(path);
            own = null;
        }
    }

    void resign() throws Exception {
        close();
        if (zookeeper.getZookeeperClient().isConnected()) {
            leave();
        }
    }

    /** The znode goes with the session. */
    @Override
    public synchronized void close() {
        if (worker != null) {
            worker.close();
        }
        hold = null;
    }
}
