package org.tiercel.spy.log;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.core.spy.Happening;

/**
 * What the spy has seen and Kafka has not yet acknowledged: a sender-based message log, after RPC-V. Safe for many
 * threads. No failure of the disk reaches the caller: what cannot be written waits in memory.
 */
public final class SpyLog {
    private static final Logger LOG = LoggerFactory.getLogger(SpyLog.class);

    /**
     * Each start claims this many numbers, on disk, before it uses one. The next start skips past them all, since a
     * loss of power may have eaten records that had been sent.
     */
    static final long NUMBERS_PER_START = 1_000_000_000;

    private static final int LARGEST_SEGMENT = 128 << 10;
    private static final int MOST_UNSAVED = 1 << 20;

    /** A place in one log. */
    record Mark(String log, long number) {}

    private final Path folder;
    private final LogOptions options;
    private final Supplier<Moment> clock;
    private final Note<Mark> claim;
    private final Note<Mark> receipt;
    private final Deque<Segment> segments = new ArrayDeque<>();

    private volatile String id = UUID.randomUUID().toString();
    private volatile long logged;
    private @Nullable Segment active;
    private boolean onDisk;
    private boolean failing;
    private long next = 1;
    private long claimed;
    private long acknowledged;

    private SpyLog(SpyFolder folder, LogOptions options, Supplier<Moment> clock) {
        this.folder = folder.path();
        this.options = options;
        this.clock = clock;
        claim = folder.note("claimed", Mark.class);
        receipt = folder.note("acknowledged", Mark.class);
    }

    /** @throws BadInput if the log is in another release's format */
    public static SpyLog open(SpyFolder folder, LogOptions options, Supplier<Moment> clock) throws BadInput {
        try {
            folder.requireLock();
            var log = new SpyLog(folder, options, clock);
            log.recover();
            return log;
        } catch (IOException e) {
            // No numbers could be claimed, so only a new id keeps them from being used twice.
            LOG.warn("Until the spy is restarted, its log is kept in memory only: {}", SpyFolder.why(e));
            return new SpyLog(folder, options, clock);
        }
    }

    private synchronized void recover() throws IOException, BadInput {
        Optional<Mark> earlier = claim.read();
        Optional<Mark> received = receipt.read();
        List<Segment> found = Segment.in(folder);
        long orphans = 0;
        if (earlier.isPresent()) {
            id = earlier.get().log();
            next = earlier.get().number() + 1;
            acknowledged = received.filter(mark -> mark.log().equals(id))
                    .map(Mark::number)
                    .orElse(0L);
            segments.addAll(found);
            logged = Math.max(acknowledged, lastStored());
        } else {
            // Under a new id, a record that had been sent would take effect again.
            for (Segment segment : found) {
                orphans += unsent(segment, received.map(Mark::number).orElse(0L));
                segment.delete();
            }
        }
        claimNumbers();
        onDisk = true;
        reportLoss(orphans, "lost its id");
    }

    private long lastStored() {
        for (Iterator<Segment> newestFirst = segments.descendingIterator(); newestFirst.hasNext(); ) {
            List<Logged> records = newestFirst.next().read(acknowledged).records();
            if (!records.isEmpty()) {
                return records.get(records.size() - 1).number();
            }
        }
        return 0;
    }

    private void claimNumbers() throws IOException {
        long last = next - 1 + NUMBERS_PER_START;
        claim.writeAndSync(new Mark(id, last));
        claimed = last;
    }

    /** Loads and compiles the code that stores a record, which the first real one should not wait for. */
    public static void rehearse(Logged sample) {
        Segment.begin(Path.of(""), sample.number()).add(sample);
    }

    /** Random, and another only when the log was lost. */
    public String id() {
        return id;
    }

    /** The number of the last happening, or 0. Never waits for the disk. */
    public long logged() {
        return logged;
    }

    /** Returns the happening's number, once it is as safe as the mode asks. */
    public long append(Happening what) {
        Moment at = clock.get();
        synchronized (this) {
            Segment before = active;
            long number = write(at, what);
            if (before != active) {
                trim();
            }
            return number;
        }
    }

    private long write(Moment at, Happening what) {
        if (active == null || active.size() >= segmentSize()) {
            active = Segment.begin(folder, next);
            segments.add(active);
        }
        long number = next++;
        active.add(new Logged(number, at, what));
        save(active);
        logged = number;
        notifyAll();
        return number;
    }

    private long segmentSize() {
        return Math.min(LARGEST_SEGMENT, options.maxSize() / 8);
    }

    private void save(Segment newest) {
        if (!onDisk) {
            return;
        }
        boolean sync = options.mode() == LogOptions.Mode.PESSIMISTIC;
        try {
            if (claimed - next < NUMBERS_PER_START / 2) {
                claimNumbers();
            }
            for (Segment segment : failing ? segments : List.of(newest)) {
                if (!segment.saved()) {
                    segment.save(sync);
                }
            }
            if (failing) {
                LOG.info("The log can be written again");
            }
            failing = false;
        } catch (IOException e) {
            if (!failing) {
                LOG.warn("The log cannot be written, and is kept in memory meanwhile: {}", SpyFolder.why(e));
            }
            failing = true;
        }
    }

    /** Makes room for the segment that has just begun. */
    private void trim() {
        // Only the oldest, which is being sent, and the newest stay in memory.
        segments.stream().skip(1).filter(segment -> segment != active).forEach(Segment::release);
        var victims = new ArrayList<Segment>();
        long size = segments.stream().mapToLong(Segment::size).sum();
        long unsaved = segments.stream()
                .filter(segment -> !segment.saved())
                .mapToLong(Segment::size)
                .sum();
        for (Segment segment : segments) {
            boolean tooLarge = size + segmentSize() > options.maxSize();
            if (segment != active && (tooLarge || (!segment.saved() && unsaved > MOST_UNSAVED))) {
                victims.add(segment);
                size -= segment.size();
                unsaved -= segment.saved() ? 0 : segment.size();
            }
        }
        segments.removeAll(victims);
        long lost = 0;
        for (Segment victim : victims) {
            lost += unsent(victim, acknowledged);
            victim.release();
        }
        reportLoss(lost, "is full");
        if (onDisk) {
            victims.forEach(Segment::delete);
        }
    }

    /** An earlier report of a loss hands on its count. */
    private static long unsent(Segment segment, long acknowledged) {
        Segment.Contents contents = segment.load(acknowledged);
        return contents.lost()
                + contents.records().stream()
                        .filter(record -> record.number() > acknowledged)
                        .mapToLong(record -> record.what() instanceof Happening.Dropped dropped ? dropped.count() : 1)
                        .sum();
    }

    private void reportLoss(long count, String why) {
        if (count > 0) {
            LOG.warn("The log {}: {} will never be sent", why, Words.count(count, "happening"));
            write(clock.get(), new Happening.Dropped(count));
        }
    }

    /** The oldest records that are not acknowledged, if any. */
    public synchronized List<Logged> pending(int most) {
        while (!segments.isEmpty()) {
            Segment oldest = segments.getFirst();
            Segment.Contents contents = oldest.load(acknowledged);
            reportLoss(contents.lost(), "is damaged");
            List<Logged> records = contents.records();
            int from = records.size();
            while (from > 0 && records.get(from - 1).number() > acknowledged) {
                from--;
            }
            if (from < records.size()) {
                return List.copyOf(records.subList(from, Math.min(records.size(), from + most)));
            }
            if (oldest == active) {
                break;
            }
            segments.removeFirst();
            if (onDisk) {
                oldest.delete();
            }
        }
        return List.of();
    }

    /** Like {@link #pending}, but waits for a record. */
    public synchronized List<Logged> awaitPending(int most, Duration patience) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        List<Logged> page = pending(most);
        while (page.isEmpty() && waitUntil(deadline)) {
            page = pending(most);
        }
        return page;
    }

    /** Kafka has everything up to this number. Not synced: at worst, some are sent again under the same numbers. */
    public synchronized void acknowledge(long number) {
        acknowledged = Math.max(acknowledged, number);
        notifyAll();
        try {
            if (onDisk) {
                receipt.write(new Mark(id, acknowledged));
            }
        } catch (IOException e) {
            LOG.debug("An acknowledgement cannot be written: {}", SpyFolder.why(e));
        }
    }

    /** Whether the number was acknowledged in time. */
    public synchronized boolean awaitAcknowledged(long number, Duration patience) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (acknowledged < number) {
            if (!waitUntil(deadline)) {
                return false;
            }
        }
        return true;
    }

    private boolean waitUntil(long deadline) throws InterruptedException {
        long left = deadline - System.nanoTime();
        TimeUnit.NANOSECONDS.timedWait(this, left);
        return left > 0;
    }
}
