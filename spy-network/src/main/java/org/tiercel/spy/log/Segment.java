package org.tiercel.spy.log;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.bus.Wire;
import org.tiercel.core.Disk;
import org.tiercel.core.Words;

/**
 * One file of the log, named for its first record. The numbers in it are consecutive, so a gap counts what was lost.
 * Not safe for many threads.
 */
final class Segment {
    private static final Logger LOG = LoggerFactory.getLogger(Segment.class);
    private static final Wire<Logged> WIRE = new Wire<>(Logged.class);
    private static final Pattern NAME = Pattern.compile("(\\d{18})\\.log");
    private static final int MOST_READ = 2 << 20;

    /** @param lost how many later than the acknowledged one are damaged */
    record Contents(List<Logged> records, long lost) {}

    private final Path file;
    private final long first;
    private long written;
    private ByteArrayOutputStream unwritten = new ByteArrayOutputStream();
    private @Nullable List<Logged> held;

    private Segment(Path file, long first, long written) {
        this.file = file;
        this.first = first;
        this.written = written;
    }

    static Segment begin(Path folder, long first) {
        var segment = new Segment(folder.resolve(String.format(Locale.ROOT, "%018d.log", first)), first, 0);
        segment.held = new ArrayList<>();
        return segment;
    }

    /** Oldest first. */
    static List<Segment> in(Path folder) throws IOException {
        var segments = new ArrayList<Segment>();
        try (var files = Files.list(folder)) {
            for (Path file : files.sorted().toList()) {
                Matcher name = NAME.matcher(file.getFileName().toString());
                if (name.matches()) {
                    segments.add(new Segment(file, Long.parseLong(name.group(1)), Files.size(file)));
                }
            }
        }
        return segments;
    }

    long size() {
        return written + unwritten.size();
    }

    boolean saved() {
        return unwritten.size() == 0;
    }

    void add(Logged record) {
        requireNonNull(held).add(record);
        unwritten.writeBytes(Lines.write(WIRE, record));
    }

    /** After a failure, the next call writes the same bytes to the same place. */
    void save(boolean sync) throws IOException {
        // Unlike a channel, this is not closed by an interrupt.
        try (var out = new RandomAccessFile(file.toFile(), "rw")) {
            out.seek(written);
            out.write(unwritten.toByteArray());
            if (sync) {
                out.getFD().sync();
            }
        }
        if (sync && written == 0) {
            Disk.syncNameOf(file);
        }
        written += unwritten.size();
        unwritten = new ByteArrayOutputStream();
    }

    /** Frees the memory of a segment that will get no more records, unless the disk lacks some. */
    void release() {
        if (saved()) {
            held = null;
        }
    }

    /** Holds the records from then on, so each loss is told once. */
    Contents load(long acknowledged) {
        Contents contents = held == null ? read(acknowledged) : new Contents(held, 0);
        held = contents.records();
        return contents;
    }

    /** What the file holds. */
    Contents read(long acknowledged) {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MOST_READ);
        } catch (IOException e) {
            LOG.warn("{} cannot be read: {}", Words.printable(file.toString()), SpyFolder.why(e));
            return new Contents(List.of(), 1);
        }
        var records = new ArrayList<Logged>();
        long previous = first - 1;
        long lost = 0;
        long damaged = 0;
        int start = 0;
        while (start < bytes.length) {
            int end = Lines.end(bytes, start);
            Logged record = parse(bytes, start, end);
            if (record == null || record.number() <= previous) {
                damaged++;
            } else {
                lost += Math.max(0, record.number() - 1 - Math.max(previous, acknowledged));
                previous = record.number();
                damaged = 0;
                records.add(record);
            }
            start = end + 1;
        }
        return new Contents(records, lost + Math.max(0, previous + damaged - Math.max(previous, acknowledged)));
    }

    private static @Nullable Logged parse(byte[] bytes, int start, int end) {
        try {
            return Lines.read(WIRE, bytes, start, end).orElse(null);
        } catch (SerializationException e) {
            return null;
        }
    }

    void delete() {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            LOG.debug("{} cannot be deleted: {}", Words.printable(file.toString()), SpyFolder.why(e));
        }
    }
}
