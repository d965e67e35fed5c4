package org.tiercel.reconciler;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryNTimes;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.Watcher.Event.EventType;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.bus.AccessRefused;

/**
 * The ZooKeeper that one Tiercel uses.
 *
 * @param root the znode that holds everything
 */
public record Ensemble(String connectString, String root, EnsembleSecurity security) {
    private static final Logger LOG = LoggerFactory.getLogger(Ensemble.class);
    private static final int SESSION_MILLIS = 6000;

    public Ensemble(String connectString, String root) {
        this(connectString, root, EnsembleSecurity.NONE);
    }

    /** Returns at once, and keeps trying. With a login, it closes everything under the root to all others. */
    public CuratorFramework connect() {
        var acls = new ZnodeAcls(security.acl());
        var refused = new AtomicBoolean();
        var zookeeper = CuratorFrameworkFactory.builder()
                .connectString(connectString)
                .namespace(root)
                .zookeeperFactory((servers, sessionMillis, watcher, readOnly) ->
                        security.open(servers, sessionMillis, outlivingRefusal(watcher, refused)))
                .aclProvider(acls)
                .sessionTimeoutMs(SESSION_MILLIS)
                .connectionTimeoutMs(SESSION_MILLIS / 2)
                .retryPolicy(new RetryNTimes(1, 200))
                .ensembleTracker(false)
                .defaultData(new byte[0])
                .build();
        if (security.login() != null) {
            acls.applyOnceConnected(zookeeper);
        }
        zookeeper.start();
        return zookeeper;
    }

    /** A client whose login is refused never connects again, and Curator replaces it only after a disconnection. */
    private Watcher outlivingRefusal(Watcher curator, AtomicBoolean refused) {
        return event -> {
            if (event.getState() == KeeperState.AuthFailed) {
                if (!refused.getAndSet(true)) {
                    LOG.warn("Cannot use ZooKeeper at {}: {}", connectString, EnsembleAccess.LOGIN_REFUSED);
                }
                curator.process(new WatchedEvent(EventType.None, KeeperState.Disconnected, null));
                return;
            }
            if (event.getState() == KeeperState.SaslAuthenticated) {
                refused.set(false);
            }
            curator.process(event);
        };
    }

    /**
     * Connects once, and changes nothing. Takes seconds if no server answers.
     *
     * @throws AccessRefused if trying again will not help
     */
    public void check() throws IOException, InterruptedException {
        new EnsembleAccess(this).check();
    }
}
