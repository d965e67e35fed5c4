package org.tiercel.stacks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.curator.framework.CuratorFramework;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Words;

/**
 * Records under one znode, each by a key, with a copy in memory. Only the latest leader can write. After a write
 * of unknown outcome the copy is not used until it has been read again.
 */
final class Shelf<T> {
    private final CuratorFramework zookeeper;
    private final String path;
    private final Class<T> type;
    private final Vault vault;
    private final Fence fence;
    private final Set<String> keys = new HashSet<>();
    private final NavigableMap<String, T> copy = new ConcurrentSkipListMap<>();
    private volatile boolean loaded;

    Shelf(CuratorFramework zookeeper, String path, Class<T> type, Vault vault, Fence fence) {
        this.zookeeper = zookeeper;
        this.path = path;
        this.type = type;
        this.vault = vault;
        this.fence = fence;
    }

    boolean isLoaded() {
        return loaded;
    }

    synchronized void load() throws Exception {
        loaded = false;
        var stored = new HashMap<String, T>();
        if (zookeeper.checkExists().forPath(path) == null) {
            zookeeper.create().forPath(path, new byte[0]);
        }
        keys.clear();
        keys.addAll(zookeeper.getChildren().forPath(path));
        for (String key : keys) {
            vault.unseal(type, new String(zookeeper.getData().forPath(path + "/" + key), UTF_8))
                    .ifPresent(value -> stored.put(key, value));
        }
        copy.keySet().retainAll(stored.keySet());
        copy.putAll(stored);
        loaded = true;
    }

    Optional<T> get(String key) {
        return Optional.ofNullable(copy.get(key));
    }

    Map<String, T> under(String prefix) {
        return Collections.unmodifiableMap(copy.subMap(prefix, prefix + Character.MAX_VALUE));
    }

    /** @param value null removes it */
    synchronized void put(String key, @Nullable T value) throws IOException {
        if (!loaded) {
            throw new IOException("ZooKeeper has not been read since it was away");
        }
        try {
            String znode = path + "/" + key;
            if (value == null) {
                if (keys.remove(key)) {
                    fence.commit(zookeeper.transactionOp().delete().forPath(znode));
                }
                copy.remove(key);
            } else if (!value.equals(copy.get(key))) {
                byte[] sealed = vault.seal(type, value).getBytes(UTF_8);
                fence.commit(
                        keys.add(key)
                                ? zookeeper.transactionOp().create().forPath(znode, sealed)
                                : zookeeper.transactionOp().setData().forPath(znode, sealed));
                copy.put(key, value);
            }
        } catch (Exception e) {
            loaded = false;
            throw new IOException("ZooKeeper did not take a write: " + Words.cause(e), e);
        }
    }
}
