package org.tiercel.reconciler;

import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryNTimes;

/**
 * The ZooKeeper that one Tiercel uses.
 *
 * @param root the znode that holds everything
 */
public record Ensemble(String connectString, String root) {
    private static final int SESSION_MILLIS = 6000;

    /** Returns at once, and keeps trying. */
    public CuratorFramework connect() {
        var zookeeper = CuratorFrameworkFactory.builder()
                .connectString(connectString)
                .namespace(root)
                .sessionTimeoutMs(SESSION_MILLIS)
                .connectionTimeoutMs(SESSION_MILLIS / 2)
                .retryPolicy(new RetryNTimes(1, 200))
                .ensembleTracker(false)
                .defaultData(new byte[0])
                .build();
        zookeeper.start();
        return zookeeper;
    }
}
