package org.tiercel.app.embedded;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Words;
import org.tiercel.core.Worker;

/** Says when the data folder's disk is nearly full, while the embedded Kafka and ZooKeeper can still write. */
public final class DiskWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DiskWatch.class);
    private static final String PROBE = ".probe";
    private static final Duration EVERY = Duration.ofSeconds(2);
    private static final Duration STALE = Duration.ofSeconds(30);
    private static final long LEAST_RESERVE = 64L << 20;
    private static final long MOST_RESERVE = 1L << 30;

    /** In bytes. */
    record Room(long free, long total) {}

    @FunctionalInterface
    interface Gauge {
        Room of(Path folder) throws IOException;
    }

    private final Path data;
    private final Gauge gauge;
    private final LongSupplier nanos;
    private volatile Optional<String> obstacle = Optional.empty();
    private volatile long lookedAt;
    private Runnable stop = () -> {};

    DiskWatch(Path data, Gauge gauge, LongSupplier nanos) {
        this.data = data;
        this.gauge = gauge;
        this.nanos = nanos;
    }

    /** Has looked once by the time that it returns. */
    public static DiskWatch start(Path data) {
        var watch = new DiskWatch(data, DiskWatch::measure, System::nanoTime);
        watch.look();
        watch.stop = Worker.start("watching the disk", EVERY, watch::look)::close;
        return watch;
    }

    /** Never blocks. */
    public Optional<String> obstacle() {
        return nanos.getAsLong() - lookedAt > STALE.toNanos()
                ? Optional.of("disk: " + shown(data) + " has not answered for " + Words.of(STALE))
                : obstacle.map("disk: "::concat);
    }

    void look() {
        // Either server's folder may be a link to another disk.
        Optional<String> found = Stream.of(data, data.resolve("kafka"), data.resolve("zookeeper"))
                .filter(folder -> folder.equals(data) || Files.isDirectory(folder))
                .flatMap(folder -> trouble(folder).stream())
                .findFirst();
        if (found.isPresent() && obstacle.isEmpty()) {
            LOG.warn("Repairs stop: {}", found.get());
        } else if (found.isEmpty() && obstacle.isPresent()) {
            LOG.info("The disk has room again");
        }
        obstacle = found;
        lookedAt = nanos.getAsLong();
    }

    private Optional<String> trouble(Path folder) {
        try {
            Room room = gauge.of(folder);
            long reserve = Math.max(LEAST_RESERVE, Math.min(MOST_RESERVE, room.total() / 20));
            // More to end it than to begin it, so that repairs do not stop and start with each segment of a topic.
            long enough = reserve + reserve / 2;
            return room.free() >= (obstacle.isPresent() ? enough : reserve)
                    ? Optional.empty()
                    : Optional.of("%s is nearly full, with %d MiB free where %d MiB are needed"
                            .formatted(shown(folder), room.free() >> 20, enough >> 20));
        } catch (IOException e) {
            return Optional.of(shown(folder) + " cannot be written: " + FileErrors.why(e));
        }
    }

    /** Only a write shows a spent quota, a lack of inodes, or a disk that has turned read-only. */
    static Room measure(Path folder) throws IOException {
        Path probe = folder.resolve(PROBE);
        try {
            Files.write(probe, new byte[1]);
        } finally {
            Files.deleteIfExists(probe);
        }
        var disk = folder.toFile();
        long total = disk.getTotalSpace();
        // Some file systems give no size at all.
        return new Room(total == 0 ? Long.MAX_VALUE : disk.getUsableSpace(), total);
    }

    private static String shown(Path folder) {
        return Words.printable(folder.toString());
    }

    @Override
    public void close() {
        stop.run();
    }
}
