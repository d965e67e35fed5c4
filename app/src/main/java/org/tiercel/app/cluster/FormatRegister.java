package org.tiercel.app.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Optional;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.data.Stat;

/** The newest format that any member has written. An older member would skip what it cannot read, and lose it. */
public final class FormatRegister {
    private static final String PATH = "/format";

    private FormatRegister() {}

    /** Raises the cluster's format to this member's, or says why the member must not join. */
    public static Optional<String> objection(CuratorFramework zookeeper, int own) throws Exception {
        byte[] bytes = String.valueOf(own).getBytes(US_ASCII);
        try {
            zookeeper.create().forPath(PATH, bytes);
            return Optional.empty();
        } catch (KeeperException.NodeExistsException e) {
            var stat = new Stat();
            int stored = Integer.parseInt(
                    new String(zookeeper.getData().storingStatIn(stat).forPath(PATH), US_ASCII));
            if (stored < own) {
                zookeeper.setData().withVersion(stat.getVersion()).forPath(PATH, bytes);
            }
            return stored <= own
                    ? Optional.empty()
                    : Optional.of(("Kafka and ZooKeeper were written by a newer Tiercel (format %d; this one reads %d)."
                                    + " Upgrade, or restore both from a backup.")
                            .formatted(stored, own));
        }
    }
}
