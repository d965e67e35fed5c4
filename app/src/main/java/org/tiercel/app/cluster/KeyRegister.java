package org.tiercel.app.cluster;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.KeeperException;
import org.tiercel.bus.Wire;

/** Which keys the cluster's stored things were made with. A member that has others must not lead. */
public final class KeyRegister {
    private static final String PATH = "/keys";

    private record Keys(Map<String, String> fingerprints) {}

    private static final Wire<Keys> WIRE = new Wire<>(Keys.class);

    private KeyRegister() {}

    /**
     * The first member's keys become the cluster's.
     *
     * @param replace whether this member's do, whatever they were
     */
    public static Optional<String> objection(CuratorFramework zookeeper, Map<String, String> own, boolean replace)
            throws Exception {
        byte[] bytes = WIRE.write(new Keys(own));
        try {
            zookeeper.create().forPath(PATH, bytes);
        } catch (KeeperException.NodeExistsException e) {
            if (replace) {
                zookeeper.setData().forPath(PATH, bytes);
            }
        }
        var known = WIRE.read(zookeeper.getData().forPath(PATH)).fingerprints();
        List<String> differing = SharedKeys.LASTING.stream()
                .filter(file -> !Objects.equals(known.get(file), own.get(file)))
                .toList();
        return differing.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        ("the keys: this member will not lead, since it lacks the cluster's %s. Copy the keys from"
                                        + " another member or a backup, and restart. If they are lost, run once with --new-keys")
                                .formatted(String.join(" and ", differing)));
    }
}
