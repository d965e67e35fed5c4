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

    private final CuratorFramework zookeeper;
    private final CuratorCache cache;
    private final Map<String, Entry> entries = new ConcurrentHashMap<>();
    private volatile boolean loaded;

    Journal(CuratorFramework zookeeper) {
        this.zookeeper = zookeeper;
        cache = CuratorCache.build(zookeeper, REPAIRS);
        cache.listenable()
                .addListener(CuratorCacheListener.builder()
                        .forCreatesAndChanges((before, node) -> {
                            if (!node.getPath().equals(REPAIRS)) {
                                entries.put(node.getPath(), ENTRY.read(node.getData()));
                            }
                        })
                        .forDeletes(node -> entries.remove(node.getPath()))
                        .forInitialized(() -> loaded = true)
                        .build());
        cache.start();
    }

    boolean isAvailable() {
        return loaded && zookeeper.getZookeeperClient().isConnected();
    }

    /** Oldest first. May be a moment behind: {@link #read} is not. */
    List<Entry> entries() {
        return entries.values().stream()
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
        create(REPAIRS, new byte[0]);
        commit(zookeeper.transactionOp().create().forPath(path(entry.id()), ENTRY.write(entry)), lease);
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

    void announced(Entry entry, String lease) throws Exception {
        change(entry.id(), stored -> stored.announcedAs(entry.repair().state()), lease);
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
                return true;
            }
        }
    }

    void remove(Entry entry, String lease) throws Exception {
        commit(zookeeper.transactionOp().delete().forPath(path(entry.id())), lease);
    }

    Switches switches() throws Exception {
        return read(SWITCHES, new Stat()).map(SWITCH::read).orElse(new Switches(new Control(false, null), null));
    }

    Switches flip(UnaryOperator<Switches> change) throws Exception {
        create(SWITCHES, SWITCH.write(switches()));
        while (true) {
            var stat = new Stat();
            Switches changed = change.apply(SWITCH.read(read(SWITCHES, stat).orElseThrow()));
            if (set(SWITCHES, SWITCH.write(changed), stat, null)) {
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
