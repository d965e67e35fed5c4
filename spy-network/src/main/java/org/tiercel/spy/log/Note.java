package org.tiercel.spy.log;

import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import org.apache.kafka.common.errors.SerializationException;
import org.tiercel.bus.Wire;
import org.tiercel.core.BadInput;
import org.tiercel.core.Disk;
import org.tiercel.core.Words;

/**
 * One small value in a file. It is kept twice, a block apart, so that a torn write or a damaged block leaves a copy;
 * and it is overwritten in place, which needs no free space.
 */
public final class Note<T> {
    private static final int BLOCK = 4096;

    private final Path file;
    private final Wire<T> wire;

    Note(Path file, Class<T> type) {
        this.file = file;
        this.wire = new Wire<>(type);
    }

    /**
     * Empty if there is none, or both copies are damaged.
     *
     * @throws BadInput if it is in another release's format
     */
    public Optional<T> read() throws IOException, BadInput {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(2 * BLOCK);
            return Lines.read(wire, bytes, 0, Lines.end(bytes, 0))
                    .or(() -> Lines.read(wire, bytes, BLOCK, Lines.end(bytes, BLOCK)));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (SerializationException e) {
            throw new BadInput(Words.printable(file + " was written by another release: " + e.getMessage()
                    + ". Run that release, or give the spy another data-dir."));
        }
    }

    /** Returns once the value would outlive a loss of power. */
    public void writeAndSync(T value) throws IOException {
        write(value, true);
        Disk.syncNameOf(file);
    }

    void write(T value) throws IOException {
        write(value, false);
    }

    private void write(T value, boolean sync) throws IOException {
        byte[] block = Arrays.copyOf(Lines.write(wire, value), BLOCK);
        try (var out = new RandomAccessFile(file.toFile(), "rw")) {
            for (int copy = 0; copy < 2; copy++) {
                out.write(block);
                if (sync) {
                    out.getFD().sync();
                }
            }
        }
    }
}
