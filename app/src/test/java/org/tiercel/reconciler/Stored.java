package org.tiercel.reconciler;

import java.util.ArrayList;
import java.util.List;
import org.apache.curator.framework.CuratorFramework;
import org.tiercel.bus.Wire;
import org.tiercel.core.Silence;
import org.tiercel.core.repair.RepairRecord;

/** What ZooKeeper holds, with what a running reconciler would drop for its age. */
public record Stored(CuratorFramework zookeeper) {
    public List<RepairRecord> repairs() throws Exception {
        var repairs = new ArrayList<RepairRecord>();
        for (String id : zookeeper.getChildren().forPath("/repairs")) {
            repairs.add(read("/repairs/" + id, Entry.class).repair());
        }
        return repairs;
    }

    public List<Silence> silences() throws Exception {
        return read("/silences", Silences.Stored.class).silences();
    }

    private <T> T read(String path, Class<T> type) throws Exception {
        return new Wire<>(type).read(zookeeper.getData().forPath(path));
    }
}
