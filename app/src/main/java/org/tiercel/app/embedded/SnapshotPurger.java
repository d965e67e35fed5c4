package org.tiercel.app.embedded;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.server.persistence.Util;
import org.tiercel.core.Daemons;
import org.tiercel.core.Words;

/**
 * Deletes ZooKeeper's older snapshots and the logs that only they need. ZooKeeper's own purger names each file on
 * standard output, which is the command's.
 */
final class SnapshotPurger implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(SnapshotPurger.class.getName());
    private static final int KEPT = 3;

    private final FileTxnSnapLog files;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("zookeeper-purger"));

    SnapshotPurger(FileTxnSnapLog files) {
        this.files = files;
    }

    /** Now, and every hour. */
    void start() {
        purge();
        var unused = timer.scheduleWithFixedDelay(this::purge, 1, 1, TimeUnit.HOURS);
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    private void purge() {
        try {
            var kept = files.findNValidSnapshots(KEPT);
            if (kept.size() == KEPT) {
                long oldest = Util.getZxidFromName(kept.get(KEPT - 1).getName(), "snapshot");
                deleteBefore(oldest, files.getSnapDir(), "snapshot", List.of());
                // A log is named for its first change, so one with an older name may reach past that snapshot.
                deleteBefore(oldest, files.getDataLogDir(), "log", List.of(files.getSnapshotLogs(oldest)));
            }
        } catch (IOException e) {
            LOG.log(System.Logger.Level.WARNING, "Cannot purge the embedded ZooKeeper's old files: " + Words.cause(e));
        }
    }

    private static void deleteBefore(long zxid, File folder, String prefix, List<File> needed) throws IOException {
        try (var found = Files.newDirectoryStream(folder.toPath(), prefix + ".*")) {
            for (var path : found) {
                long first = Util.getZxidFromName(path.toFile().getName(), prefix);
                if (first >= 0 && first < zxid && !needed.contains(path.toFile())) {
                    Files.delete(path);
                }
            }
        }
    }
}
