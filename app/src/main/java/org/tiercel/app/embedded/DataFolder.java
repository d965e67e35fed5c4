package org.tiercel.app.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.tiercel.bus.Wire;
import org.tiercel.bus.spy.Owner;
import org.tiercel.core.BadInput;
import org.tiercel.core.Disk;
import org.tiercel.core.Words;

/** The folder where one Tiercel keeps its data, locked against a second for as long as it is open. */
public final class DataFolder implements AutoCloseable {
    public static final String FORMAT_FILE = "format";

    private static final String LOCK = "lock";
    private static final int FORMAT = Wire.FORMAT;

    /** Exists while a restore is under way. */
    private static final String UNFINISHED = "restoring";

    /** What a folder with no data may hold. The last is the file system's, where the folder is a disk of its own. */
    private static final Set<String> NO_DATA = Set.of(LOCK, FORMAT_FILE, "lost+found");

    /** Closing any channel on a file drops this process's lock on it, so a held lock file is never opened again. */
    private static final Set<Path> OPEN = ConcurrentHashMap.newKeySet();

    private final Path path;
    private final FileChannel lock;

    public interface Filler {
        void fill(Path folder) throws IOException;
    }

    private DataFolder(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    /** Creates it, for its owner alone, where it is missing. */
    public static DataFolder open(Path path) throws BadInput {
        return open(path, "Stop it, or choose another data-dir.");
    }

    /** @param ifInUse the advice to give then */
    public static DataFolder open(Path path, String ifInUse) throws BadInput {
        try {
            var folder = claim(create(path.toAbsolutePath().normalize()), ifInUse);
            try {
                folder.lock(ifInUse);
                if (Files.exists(folder.resolve(UNFINISHED))) {
                    throw refusal(path, "holds a restore that did not end. Empty it, and restore again.");
                }
                folder.checkFormat();
            } catch (IOException | BadInput e) {
                folder.close();
                throw e;
            }
            return folder;
        } catch (FileAlreadyExistsException e) {
            throw refusal(path, "cannot be made: " + e.getFile() + " is not a folder.");
        } catch (AccessDeniedException e) {
            throw refusal(path, "cannot be used: this user may not write " + e.getFile() + ".");
        } catch (IOException e) {
            throw refusal(path, "cannot be used: " + Words.cause(e));
        }
    }

    /** Makes nothing. */
    public static boolean hasData(Path path) {
        return Files.isReadable(path.resolve(FORMAT_FILE));
    }

    /** Whether what has this name, right under the folder, belongs in a backup. */
    public static boolean isData(String name) {
        return name.equals(FORMAT_FILE) || !(NO_DATA.contains(name) || name.equals(UNFINISHED));
    }

    public static boolean readsFormat(int format) {
        return format <= FORMAT;
    }

    /** For a command that writes there. What root wrote, the service could not read. */
    public static void refuseRootIn(Path path) throws BadInput, IOException {
        if (Files.isDirectory(path) && Owner.caller() == 0 && !Owner.of(path).isRoot()) {
            throw refusal(
                    path,
                    "belongs to %s, who could not read what root wrote there. Run this as that user."
                            .formatted(Owner.of(path).name()));
        }
    }

    /** Only a missing or empty one. Should the filler fail or be killed, the folder is refused from then on. */
    public static void fill(Path path, Filler filler) throws BadInput, IOException {
        refuseRootIn(path);
        if (!hasData(path)) {
            requireEmpty(path); // Opening it would leave files in a folder that is somebody else's.
        }
        try (var folder = open(path, "Stop it first.")) {
            requireEmpty(path);
            Path marker = Files.createFile(folder.resolve(UNFINISHED));
            syncFolders(folder.path);
            filler.fill(folder.path);
            syncFolders(folder.path);
            Files.delete(marker);
            syncFolders(folder.path);
        }
    }

    private static void requireEmpty(Path path) throws BadInput, IOException {
        if (Files.isDirectory(path)) {
            try (var files = Files.list(path)) {
                if (files.anyMatch(file -> !NO_DATA.contains(String.valueOf(file.getFileName())))) {
                    throw refusal(path, "is not empty. Move what it holds away first.");
                }
            } catch (AccessDeniedException e) {
                throw refusal(path, "cannot be used: this user may not read it.");
            }
        }
    }

    /** A file's name outlives a loss of power only once its folder has been synced. */
    private static void syncFolders(Path folder) throws IOException {
        try (var children =
                Files.newDirectoryStream(folder, child -> Files.isDirectory(child) && Files.isReadable(child))) {
            for (Path child : children) {
                syncFolders(child);
            }
        }
        Disk.sync(folder);
    }

    public Path resolve(String name) {
        return path.resolve(name);
    }

    @Override
    public synchronized void close() {
        if (!lock.isOpen()) {
            return;
        }
        try {
            lock.close();
        } catch (IOException e) {
            // The kernel lets go of the lock whatever close reports.
        }
        OPEN.remove(path);
    }

    private static Path create(Path path) throws IOException {
        if (!Files.isDirectory(path)) {
            Files.createDirectories(requireNonNull(path.getParent()));
            Files.createDirectories(
                    path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
        return path.toRealPath();
    }

    private static DataFolder claim(Path path, String ifInUse) throws IOException, BadInput {
        if (!OPEN.add(path)) {
            throw inUse(path, String.valueOf(ProcessHandle.current().pid()), ifInUse);
        }
        try {
            return new DataFolder(
                    path, FileChannel.open(path.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE));
        } catch (IOException e) {
            OPEN.remove(path);
            throw e;
        }
    }

    private void lock(String ifInUse) throws IOException, BadInput {
        if (lock.tryLock() == null) {
            throw inUse(path, beginning(resolve(LOCK)), ifInUse);
        }
        lock.truncate(0).write(ByteBuffer.wrap((ProcessHandle.current().pid() + "\n").getBytes(UTF_8)));
    }

    /** Says that it holds this release's format, so that older ones refuse it. Call it before anything is stored. */
    public void stamp() throws IOException {
        var file = resolve(FORMAT_FILE);
        if (Files.exists(file) && beginning(file).equals(String.valueOf(FORMAT))) {
            return;
        }
        var draft = Files.writeString(
                resolve("format.new"),
                FORMAT + "\n",
                StandardOpenOption.CREATE,
                StandardOpenOption.TRUNCATE_EXISTING,
                StandardOpenOption.SYNC);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        Disk.syncNameOf(file);
    }

    private void checkFormat() throws IOException, BadInput {
        var file = resolve(FORMAT_FILE);
        if (!Files.exists(file)) {
            stamp();
        }
        String found = beginning(file);
        if (!found.matches("[1-9][0-9]{0,8}")) {
            throw refusal(path, "has a file named format that Tiercel did not write. Choose another data-dir.");
        }
        if (!readsFormat(Integer.parseInt(found))) {
            throw refusal(
                    path,
                    "was written by a newer Tiercel (format %s; this one reads %d). Upgrade, or choose another data-dir."
                            .formatted(found, FORMAT));
        }
    }

    /** Without the byte order mark, zero bytes and line ends that an editor may add. */
    private static String beginning(Path file) throws IOException {
        try (var in = Files.newInputStream(file)) {
            return new String(in.readNBytes(64), StandardCharsets.US_ASCII).replaceAll("\\P{Graph}", "");
        }
    }

    private static BadInput inUse(Path path, String process, String advice) {
        return refusal(
                path,
                "is in use by another Tiercel" + (process.isEmpty() ? "" : " (process " + process + ")") + ". "
                        + advice);
    }

    private static BadInput refusal(Path path, String cause) {
        return new BadInput(Words.printable("The data folder " + path + " " + cause));
    }
}
