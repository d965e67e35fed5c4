package org.tiercel.app.backup;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.tiercel.app.embedded.DataFolder;
import org.tiercel.core.BadInput;
import org.tiercel.core.Disk;
import org.tiercel.core.Words;

/** A data folder as a ZIP file. Whatever it writes, only its owner may read. */
final class Archive implements AutoCloseable {
    private static final String COMMENT = "A backup of Tiercel's data folder";
    private static final FileAttribute<?> OWN_FILE =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
    private static final FileAttribute<?> OWN_FOLDER =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

    private final ZipFile zip;

    private Archive(ZipFile zip) {
        this.zip = zip;
    }

    /** The file appears only once it is whole. */
    static void pack(Path folder, Path file) throws IOException {
        Path draft = Files.createTempFile(requireNonNull(file.getParent()), ".backup", "", OWN_FILE);
        draft.toFile().deleteOnExit(); // As at a Ctrl-C.
        try {
            try (var out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(draft)))) {
                out.setComment(COMMENT);
                out.setLevel(Deflater.BEST_SPEED); // Tiercel is stopped meanwhile.
                for (Path path : contents(folder)) {
                    String name = folder.relativize(path).toString();
                    if (Files.isDirectory(path)) {
                        out.putNextEntry(new ZipEntry(name + "/"));
                    } else if (Files.notExists(path)) {
                        throw new IOException(path + " is a link to nothing");
                    } else if (Files.isRegularFile(path)) {
                        out.putNextEntry(new ZipEntry(name).setLastModifiedTime(Files.getLastModifiedTime(path)));
                        Files.copy(path, out);
                    }
                }
            }
            Disk.sync(draft);
            Files.move(draft, file);
            Disk.syncNameOf(file);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static List<Path> contents(Path folder) throws IOException {
        var paths = new ArrayList<Path>();
        try (var parts =
                Files.newDirectoryStream(folder, part -> DataFolder.isData(String.valueOf(part.getFileName())))) {
            for (Path part : parts) {
                try (var under = Files.walk(part, FileVisitOption.FOLLOW_LINKS)) {
                    under.forEach(paths::add);
                }
            }
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
        Collections.sort(paths);
        return paths;
    }

    /** Reads all of it, so that damage shows before anything is written. */
    static Archive open(Path file) throws BadInput, IOException {
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            throw new BadInput(Words.printable(file + " is not a file that this user can read."));
        }
        try {
            var archive = new Archive(new ZipFile(file.toFile()));
            try {
                archive.check();
                if (!DataFolder.readsFormat(archive.format())) {
                    throw new BadInput(Words.printable(
                            file + " was made by a newer Tiercel, whose format this one cannot read. Upgrade first."));
                }
            } catch (IOException | BadInput e) {
                archive.close();
                throw e;
            }
            return archive;
        } catch (ZipException | EOFException e) {
            throw new BadInput(Words.printable(
                    file + " is not a whole backup from 'tiercel backup': " + Words.shorten(Words.cause(e), 200)));
        }
    }

    private void check() throws IOException {
        if (!COMMENT.equals(zip.getComment())) {
            throw new ZipException("another program wrote it");
        }
        for (ZipEntry entry : entries()) {
            String name = entry.getName();
            if (name.startsWith("/")
                    || name.contains("\0")
                    || List.of(name.split("/", -1)).contains("..")) {
                throw new ZipException(name + " lies outside the folder");
            }
            if (!DataFolder.isData(name.split("/", -1)[0])) {
                throw new ZipException(name + " is no part of a backup");
            }
            try (var in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
                in.transferTo(OutputStream.nullOutputStream());
                if (in.getChecksum().getValue() != entry.getCrc()) {
                    throw new ZipException(name + " is damaged");
                }
            }
        }
    }

    private int format() throws IOException {
        ZipEntry entry = zip.getEntry(DataFolder.FORMAT_FILE);
        try (var in = entry == null ? InputStream.nullInputStream() : zip.getInputStream(entry)) {
            return Integer.parseInt(new String(in.readNBytes(64), US_ASCII).replaceAll("\\P{Graph}", ""));
        } catch (NumberFormatException e) {
            throw new ZipException("it names no format");
        }
    }

    boolean holds(String folder) {
        return zip.getEntry(folder + "/") != null;
    }

    /** In bytes, once unpacked. */
    long size() {
        return zip.stream().mapToLong(ZipEntry::getSize).sum();
    }

    void unpack(Path folder) throws IOException {
        var options = Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING);
        for (ZipEntry entry : entries()) {
            Path path = folder.resolve(entry.getName());
            Files.createDirectories(entry.isDirectory() ? path : requireNonNull(path.getParent()), OWN_FOLDER);
            if (!entry.isDirectory()) {
                try (var in = zip.getInputStream(entry);
                        var out = FileChannel.open(path, options, OWN_FILE)) {
                    in.transferTo(Channels.newOutputStream(out));
                    out.force(true);
                }
                Files.setLastModifiedTime(path, entry.getLastModifiedTime());
            }
        }
    }

    private List<? extends ZipEntry> entries() {
        return Collections.list(zip.entries());
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }
}
