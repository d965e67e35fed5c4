package org.tiercel.app.embedded;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.common.utils.Utils;
import org.apache.zookeeper.server.NIOServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.persistence.FileTxnLog;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.tiercel.core.Words;

/**
 * A ZooKeeper ensemble of one, in this process and on loopback. It is put together from the server's parts, because
 * ZooKeeper's own launchers add an admin server and may exit the process.
 */
public final class EmbeddedZooKeeper implements AutoCloseable {

    /** Sessions expire on a tick, so a short one frees a dead leader's lease on time. */
    private static final int TICK_MILLIS = 250;

    private static final int MAX_SESSION_MILLIS = 60_000;
    private static final int MAX_CONNECTIONS = 60;
    private static final long LOG_GROWTH_BYTES = 1 << 20;

    private final FileTxnSnapLog files;
    private final NIOServerCnxnFactory connections = new NIOServerCnxnFactory();
    private final SnapshotPurger purger;
    private final AtomicBoolean closed = new AtomicBoolean();

    private EmbeddedZooKeeper(Path folder) throws IOException {
        var data = Files.createDirectories(folder).toFile();
        files = new FileTxnSnapLog(data, data);
        purger = new SnapshotPurger(files);
    }

    /** Returns once it takes requests, with whatever an earlier start left in the folder. */
    public static EmbeddedZooKeeper start(Path folder) throws IOException {
        // Loading ZooKeeper's server replaces the whole process's handler.
        var handler = Thread.getDefaultUncaughtExceptionHandler();
        try {
            var zooKeeper = new EmbeddedZooKeeper(folder);
            zooKeeper.serve();
            return zooKeeper;
        } catch (IOException | RuntimeException e) {
            throw new IOException(
                    "Cannot start the embedded ZooKeeper in " + Words.printable(folder.toString()) + ": "
                            + Words.cause(e),
                    e);
        } finally {
            Thread.setDefaultUncaughtExceptionHandler(handler);
        }
    }

    /** The port is another at each start. */
    public String connectString() {
        return Utils.formatAddress(InetAddress.getLoopbackAddress().getHostAddress(), connections.getLocalPort());
    }

    @Override
    public void close() {
        if (!closed.compareAndSet(false, true)) {
            return;
        }
        purger.close();
        connections.shutdown();
        try {
            files.close();
        } catch (IOException e) {
            // Each change was forced to disk before it was acknowledged.
        }
    }

    private void serve() throws IOException {
        FileTxnLog.setPreallocSize(LOG_GROWTH_BYTES);
        var server = new ZooKeeperServer(files, TICK_MILLIS, "");
        server.setMaxSessionTimeout(MAX_SESSION_MILLIS);
        boolean serving = false;
        try {
            // Loaded first, so that damaged data is refused before any thread or port is taken.
            server.startdata();
            connections.configure(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), MAX_CONNECTIONS);
            connections.startup(server);
            purger.start();
            serving = true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted");
        } finally {
            if (!serving) {
                close();
            }
        }
    }
}
