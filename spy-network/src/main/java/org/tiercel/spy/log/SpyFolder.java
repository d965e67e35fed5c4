package org.tiercel.spy.log;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;

/** A spy's data folder, locked against other spies. One that cannot be written is no reason to stop watching. */
public final class SpyFolder implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SpyFolder.class);

    private final Path path;
    private final @Nullable FileChannel lock;

    private SpyFolder(Path path, @Nullable FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    /** @throws BadInput if another spy has it */
    public static SpyFolder open(Path path) throws BadInput {
        try {
            if (!Files.isDirectory(path)) {
                Files.createDirectories(
                        path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            }
            var lock = FileChannel.open(path.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (!take(lock)) {
                lock.close();
                throw new BadInput(Words.printable(
                        "Another spy is using " + path + ". Stop it, or give this one another --host or data-dir."));
            }
            return new SpyFolder(path, lock);
        } catch (IOException e) {
            LOG.warn("The data folder {} cannot be written: {}", Words.printable(path.toString()), why(e));
            return new SpyFolder(path, null);
        }
    }

    private static boolean take(FileChannel lock) throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException e) {
            return false;
        }
    }

    public Path path() {
        return path;
    }

    /** Without the lock, the files may be another spy's. */
    public void requireLock() throws IOException {
        if (lock == null) {
            throw new IOException(path + " could not be written when the spy started");
        }
    }

    public <T> Note<T> note(String name, Class<T> type) {
        return new Note<>(path.resolve(name), type);
    }

    static String why(IOException failure) {
        return failure instanceof AccessDeniedException ? "permission denied" : Words.cause(failure);
    }

    @Override
    public void close() {
        try {
            if (lock != null) {
                lock.close();
            }
        } catch (IOException e) {
            LOG.debug("The lock did not close: {}", Words.cause(e));
        }
    }
}
