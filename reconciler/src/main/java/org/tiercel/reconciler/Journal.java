package org.tiercel.reconciler;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.api.transaction.CuratorOp;
import org.apache.curator.framework.recipes.cache.CuratorCache;
import org.apache.curator.framework.recipes.cache.CuratorCacheListener;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;
import org.tiercel.bus.Wire;
import org.tiercel.core.repair.Control;

/**
 * The repairs and the operator's switches, in ZooKeeper. Every write is a compare-and-set, and the leader's writes
 * also check, in the same transaction, that its lease still stands.
 */
final class Journal implements AutoCloseable {
    private static final String REPAIRS = "/repairs";
    private static final String SWITCHES = "/control";
    private static final Wire<Entry> ENTRY = new Wire<>(Entry.class);
    private static final Wire<Switches> SWITCH = new Wire<>(Switches.class);

    /** @param released the mass failure whose brake an operator has released */
    record Switches(Control control, @Nullable String released) {}

    private record Stored(Entry entry, int version) {}

    private final CuratorFramework zookeeper;
    private final CuratorCache cache;
    private final Map<String, Stored> entries = new ConcurrentHashMap<>();
    private volatile boolean loaded;

    Journal(CuratorFramework zookeeper) {
        this.zookeeper = zookeeper;
        cache = CuratorCache.build(zookeeper, REPAIRS);
        cache.listenable()
                .addListener(CuratorCacheListener.builder()
                        .forCreatesAndChanges((before, node) -> {
                            if (!node.getPath().equals(REPAIRS)) {
                                remember(
                                        ENTRY.read(node.getData()),
                                        node.getStat().getVersion());
                            }
                        })
                        .forDeletes(node -> entries.remove(node.getPath()))
                        .forInitialized(() -> loaded = true)
                        .build());
        cache.start();
    }

    private void remember(Entry entry, int version) {
        entries.merge(
                path(entry.id()), new Stored(entry, version), (old, news) -> old.version() > version ? old : news);
    }

    /** Brings the listing up to date, for a new leader whose limits must count what the old one has just done. */
    void catchUp() throws Exception {
        create(REPAIRS, new byte[0]);
        for (String id : zookeeper.getChildren().forPath(REPAIRS)) {
            var stat = new Stat();
            read(path(id), stat).ifPresent(data -> remember(ENTRY.read(data), stat.getVersion()));
        }
    }

    boolean isAvailable() {
        return loaded && zookeeper.getZookeeperClient().isConnected();
    }

    /** Oldest first. May be a moment behind the writes of other processes: {@link #read} is not. */
    List<Entry> entries() {
        return entries.values().stream()
                .map(Stored::entry)
                .sorted(Comparator.comparing((Entry entry) -> entry.repair().createdAt())
                        .thenComparing(Entry::id))
                .toList();
    }

    Optional<Entry> read(String id) throws Exception {
        return read(path(id), new Stat()).map(ENTRY::read);
    }

    private Optional<byte[]> read(String path, Stat stat) throws Exception {
        try {
            return Optional.of(zookeeper.getData().storingStatIn(stat).forPath(path));
        } catch (KeeperException.NoNodeException e) {
            return Optional.empty();
        }
    }

    void add(Entry entry, String lease) throws Exception {
        commit(zookeeper.transactionOp().create().forPath(path(entry.id()), ENTRY.write(entry)), lease);
        remember(entry, 0);
    }

    /**
     * @param lease the path of the leader's lease; null for an operator's change
     * @return false where the repair is no longer as expected
     */
    boolean replace(Entry expected, Entry changed, @Nullable String lease) throws Exception {
        return change(
                expected.id(),
                stored -> stored.repair().equals(expected.repair())
                        ? changed.announcedAs(changed.is(stored.repair().state()) ? stored.announced() : null)
                        : null,
                lease);
    }

    /** A repair that has changed since may have left that state and come back to it, which is news. */
    void announced(Entry entry, String lease) throws Exception {
        change(
                entry.id(),
                stored -> stored.repair().equals(entry.repair())
                        ? stored.announcedAs(entry.repair().state())
                        : null,
                lease);
    }

    private boolean change(String id, Function<Entry, @Nullable Entry> change, @Nullable String lease)
            throws Exception {
        while (true) {
            var stat = new Stat();
            var changed = read(path(id), stat).map(ENTRY::read).map(change);
            if (changed.isEmpty()) {
                return false;
            }
            if (set(path(id), ENTRY.write(changed.get()), stat, lease)) {
                remember(changed.get(), stat.getVersion() + 1);
                return true;
            }
        }
    }

    /** Leaves a repair that has changed since it was listed. */
    void remove(Entry entry, String lease) throws Exception {
        String path = path(entry.id());
        var stat = new Stat();
        var stored = read(path, stat).map(ENTRY::read);
        if (stored.isPresent()) {
            if (!stored.get().equals(entry)) {
                return;
            }
            commit(
                    zookeeper
                            .transactionOp()
                            .delete()
                            .withVersion(stat.getVersion())
                            .forPath(path),
                    lease);
        }
        entries.remove(path);
    }

    Switches switches() throws Exception {
        return read(SWITCHES, new Stat()).map(SWITCH::read).orElse(new Switches(new Control(false, null), null));
    }

    Switches flip(UnaryOperator<Switches> change, @Nullable String lease) throws Exception {
        create(SWITCHES, SWITCH.write(switches()));
        while (true) {
            var stat = new Stat();
            Switches changed = change.apply(SWITCH.read(read(SWITCHES, stat).orElseThrow()));
            if (set(SWITCHES, SWITCH.write(changed), stat, lease)) {
                return changed;
            }
        }
    }

    private void create(String path, byte[] data) throws Exception {
        try {
            zookeeper.create().forPath(path, data);
        } catch (KeeperException.NodeExistsException e) {
            // All that was wanted.
        }
    }

    private boolean set(String path, byte[] data, Stat stat, @Nullable String lease) throws Exception {
        try {
            commit(
                    zookeeper
                            .transactionOp()
                            .setData()
                            .withVersion(stat.getVersion())
                            .forPath(path, data),
                    lease);
            return true;
        } catch (KeeperException.BadVersionException e) {
            return false;
        }
    }

    private void commit(CuratorOp write, @Nullable String lease) throws Exception {
        var operations = lease == null
                ? List.of(write)
                : List.of(zookeeper.transactionOp().check().forPath(lease), write);
        zookeeper.transaction().forOperations(operations);
    }

    private static String path(String id) {
        return REPAIRS + "/" + id;
    }

    @Override
    public void close() {
        cache.close();
    }
}
