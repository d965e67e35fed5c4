package org.tiercel.spy;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.tiercel.spy.log.SpyFolder;
import org.tiercel.spy.watch.WatchOptions;

/** Lets the watcher start on a disk that is full or read-only. */
final class WatchFolder {
    /** The watcher unpacks a native library, and can try that only once. */
    private static final long NEEDED = 1 << 20;

    private WatchFolder() {}

    static WatchOptions usable(WatchOptions watch, SpyFolder data) throws IOException {
        try {
            data.requireLock();
            if (!hasRoom(Files.createDirectories(watch.folder()).toFile())) {
                System.getProperties().putIfAbsent("jna.tmpdir", spare().toString());
            }
            return watch;
        } catch (IOException e) {
            // All that this costs is that the next run will not know this one's processes.
            Path folder = Files.createTempDirectory(spare(), "tiercel-spy");
            return new WatchOptions(
                    watch.host(), watch.discover(), watch.watches(), watch.restarts(), watch.endGuests(), folder);
        }
    }

    private static Path spare() {
        var usual = new File(System.getProperty("java.io.tmpdir", "/tmp"));
        return hasRoom(usual) ? usual.toPath() : Path.of("/dev/shm");
    }

    private static boolean hasRoom(File folder) {
        return folder.canWrite() && folder.getUsableSpace() >= NEEDED;
    }
}
