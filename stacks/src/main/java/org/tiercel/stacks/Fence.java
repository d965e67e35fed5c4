package org.tiercel.stacks;

import java.io.IOException;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.api.transaction.CuratorOp;
import org.apache.zookeeper.data.Stat;
import org.tiercel.bus.Wire;

/** Makes ZooKeeper refuse what a deposed leader writes, once its successor has begun to read. */
final class Fence {
    private static final String PATH = "/stacks/epoch";
    private static final Wire<Long> WIRE = new Wire<>(Long.class);

    private final CuratorFramework zookeeper;
    private volatile int version = Integer.MAX_VALUE;

    Fence(CuratorFramework zookeeper) {
        this.zookeeper = zookeeper;
    }

    void claim(long epoch) throws Exception {
        if (zookeeper.checkExists().forPath(PATH) == null) {
            zookeeper.create().creatingParentsIfNeeded().forPath(PATH, WIRE.write(0L));
        }
        var stat = new Stat();
        if (WIRE.read(zookeeper.getData().storingStatIn(stat).forPath(PATH)) > epoch) {
            throw new IOException("a later leader has taken the stacks over");
        }
        version = zookeeper
                .setData()
                .withVersion(stat.getVersion())
                .forPath(PATH, WIRE.write(epoch))
                .getVersion();
    }

    void commit(CuratorOp write) throws Exception {
        zookeeper
                .transaction()
                .forOperations(
                        zookeeper.transactionOp().check().withVersion(version).forPath(PATH), write);
    }
}
