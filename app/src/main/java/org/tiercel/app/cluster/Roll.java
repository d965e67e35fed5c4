package org.tiercel.app.cluster;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.recipes.cache.CuratorCache;
import org.apache.curator.framework.recipes.cache.CuratorCacheListener;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.bus.Wire;
import org.tiercel.core.Words;
import org.tiercel.core.Worker;

/** The members, each in an ephemeral znode. While ZooKeeper is away, the others stay as they were last seen. */
public final class Roll implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Roll.class);
    private static final String MEMBERS = "/members";
    private static final Wire<Presence> WIRE = new Wire<>(Presence.class);
    private static final Duration LOOK = Duration.ofMillis(200);

    private final CuratorFramework zookeeper;
    private final String path = MEMBERS + "/" + UUID.randomUUID();
    private final Map<String, Presence> others = new ConcurrentHashMap<>();
    private final CuratorCache cache;
    private volatile @Nullable Presence listed;
    private volatile @Nullable Worker worker;

    public Roll(CuratorFramework zookeeper) {
        this.zookeeper = zookeeper;
        cache = CuratorCache.build(zookeeper, MEMBERS);
        cache.listenable()
                .addListener(CuratorCacheListener.builder()
                        .forCreatesAndChanges((before, node) -> {
                            if (!node.getPath().equals(MEMBERS)
                                    && !node.getPath().equals(path)) {
                                others.put(node.getPath(), WIRE.read(node.getData()));
                            }
                        })
                        .forDeletes(node -> {
                            others.remove(node.getPath());
                            if (node.getPath().equals(path)) {
                                listed = null;
                            }
                        })
                        .build());
    }

    /** Starts to read the roll, and to keep this member's entry up to date. */
    public void join(Supplier<Presence> own) {
        cache.start();
        worker = Worker.start("telling the other members", LOOK, () -> {
            try {
                if (zookeeper.getZookeeperClient().isConnected()) {
                    tell(own.get());
                }
            } catch (KeeperException.ConnectionLossException | KeeperException.SessionExpiredException e) {
                LOG.debug("The roll waits for ZooKeeper: {}", Words.cause(e));
            }
        });
    }

    private void tell(Presence now) throws Exception {
        Presence before = listed;
        // The detectors move on twice a second, which is news only where there is someone to read it.
        if (before != null && (others.isEmpty() ? before.member().equals(now.member()) : before.equals(now))) {
            return;
        }
        listed = now;
        try {
            zookeeper.setData().forPath(path, WIRE.write(now));
        } catch (KeeperException.NoNodeException e) {
            listed = null;
            zookeeper
                    .create()
                    .creatingParentsIfNeeded()
                    .withMode(CreateMode.EPHEMERAL)
                    .forPath(path, WIRE.write(now));
        } catch (Exception e) {
            listed = null;
            throw e;
        }
    }

    /** A member that died stays until its session expires. */
    public List<Presence> others() {
        return List.copyOf(others.values());
    }

    @Override
    public void close() {
        var telling = worker;
        if (telling != null) {
            telling.close();
        }
        cache.close();
    }
}
