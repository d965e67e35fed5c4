package org.tiercel.reconciler;

import java.util.List;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;
import org.tiercel.bus.Wire;

/**
 * One value in one znode, changed by compare-and-set.
 *
 * @param blank the value until the first change
 */
record Register<T>(CuratorFramework zookeeper, String path, Wire<T> wire, T blank) {
    @FunctionalInterface
    interface Change<T> {
        T of(T old) throws Exception;
    }

    T read() throws Exception {
        try {
            return wire.read(zookeeper.getData().forPath(path));
        } catch (KeeperException.NoNodeException e) {
            return blank;
        }
    }

    /** @param lease the path of the leader's lease, which must still stand; null for an operator's change */
    T change(Change<T> change, @Nullable String lease) throws Exception {
        try {
            zookeeper.create().forPath(path, wire.write(blank));
        } catch (KeeperException.NodeExistsException e) {
            // All that was wanted.
        }
        while (true) {
            var stat = new Stat();
            T changed =
                    change.of(wire.read(zookeeper.getData().storingStatIn(stat).forPath(path)));
            var write = zookeeper
                    .transactionOp()
                    .setData()
                    .withVersion(stat.getVersion())
                    .forPath(path, wire.write(changed));
            try {
                zookeeper
                        .transaction()
                        .forOperations(
                                lease == null
                                        ? List.of(write)
                                        : List.of(
                                                zookeeper
                                                        .transactionOp()
                                                        .check()
                                                        .forPath(lease),
                                                write));
                return changed;
            } catch (KeeperException.BadVersionException e) {
                // Someone else was first, so the change is made to theirs.
            }
        }
    }
}
