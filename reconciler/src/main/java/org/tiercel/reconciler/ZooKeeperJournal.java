package org.tiercel.reconciler;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

/** The journal in ZooKeeper. The leader's writes check, in the same transaction, that its lease still stands. */
final class ZooKeeperJournal implements Journal, AutoCloseable {
    private static final String REPAIRS = "/repairs";
    private static final Wire<Entry> ENTRY = new Wire<>(Entry.class);

    private record Stored(Entry entry, int version) {}

    private final CuratorFramework zookeeper;
    private final CuratorCache cache;
    private final Register<Switches> switches;
    private final Map<String, Stored> entries = new HashMap<>();

    /** Asked for many times between two changes. */
    private @Nullable List<Entry> sorted;

    private volatile boolean loaded;

    ZooKeeperJournal(CuratorFramework zookeeper) {
        switches = new Register<>(
                zookeeper, "/control", new Wire<>(Switches.class), new Switches(new Control(false, null), null));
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
                        .forDeletes(node -> forget(node.getPath()))
                        .forInitialized(() -> loaded = true)
                        .build());
        cache.start();
    }

    private synchronized void forget(String path) {
        entries.remove(path);
        sorted = null;
    }

    private synchronized void remember(Entry entry, int version) {
        sorted = null;
        entries.merge(
                path(entry.id()), new Stored(entry, version), (old, news) -> old.version() > version ? old : news);
    }

    @Override
    public void catchUp() throws Exception {
        create(REPAIRS, new byte[0]);
        for (String id : zookeeper.getChildren().forPath(REPAIRS)) {
            var stat = new Stat();
            read(path(id), stat).ifPresent(data -> remember(ENTRY.read(data), stat.getVersion()));
        }
    }

    @Override
    public boolean isAvailable() {
        return loaded && zookeeper.getZookeeperClient().isConnected();
    }

    @Override
    public synchronized List<Entry> entries() {
        if (sorted == null) {
            sorted = entries.values().stream()
                    .map(Stored::entry)
                    .sorted(Comparator.comparing((Entry entry) -> entry.repair().createdAt())
                            .thenComparing(Entry::id))
                    .toList();
        }
        return sorted;
    }

    @Override
    public Optional<Entry> read(String id) throws Exception {
        return read(path(id), new Stat()).map(ENTRY::read);
    }

    private Optional<byte[]> read(String path, Stat stat) throws Exception {
        try {
            return Optional.of(zookeeper.getData().storingStatIn(stat).forPath(path));
        } catch (KeeperException.NoNodeException e) {
            return Optional.empty();
        }
    }

    @Override
    public void add(Entry entry, String lease) throws Exception {
        commit(zookeeper.transactionOp().create().forPath(path(entry.id()), ENTRY.write(entry)), lease);
        remember(entry, 0);
    }

    @Override
    public boolean replace(Entry expected, Entry changed, @Nullable String lease) throws Exception {
        return change(
                expected.id(),
                stored -> stored.repair().equals(expected.repair())
                        ? changed.announcedAs(changed.is(stored.repair().state()) ? stored.announced() : null)
                        : null,
                lease);
    }

    @Override
    public void announced(Entry entry, String lease) throws Exception {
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

    @Override
    public void remove(Entry entry, String lease) throws Exception {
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
        forget(path);
    }

    @Override
    public Switches switches() throws Exception {
        return switches.read();
    }

    @Override
    public Switches flip(UnaryOperator<Switches> change, @Nullable String lease) throws Exception {
        return switches.change(change::apply, lease);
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
