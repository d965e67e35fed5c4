package org.tiercel.reconciler;

import java.io.IOException;
import java.util.Optional;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.recipes.leader.LeaderLatch;

/** The right to repair, which one process holds at a time. It is given up as soon as ZooKeeper falls silent. */
final class Lease implements AutoCloseable {
    private final LeaderLatch latch;

    Lease(CuratorFramework zookeeper, String node) {
        latch = new LeaderLatch(zookeeper, "/lease", node);
        try {
            latch.start();
        } catch (Exception e) {
            throw new IllegalStateException("a new latch could not start", e);
        }
    }

    /** The path of the lease's znode, while this process holds it. */
    Optional<String> held() {
        return latch.hasLeadership() ? Optional.ofNullable(latch.getLastPathIsLeader()) : Optional.empty();
    }

    @Override
    public void close() throws IOException {
        latch.close();
    }
}
