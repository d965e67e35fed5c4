package org.tiercel.spy;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.tiercel.bus.spy.HostKey;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Report;
import org.tiercel.core.spy.Watched;
import org.tiercel.spy.link.Run;
import org.tiercel.spy.link.Sender;
import org.tiercel.spy.log.Logged;
import org.tiercel.spy.log.Moment;
import org.tiercel.spy.log.SpyLog;

/** Sends the log to Kafka: oldest first, one batch at a time, each until it is acknowledged. */
final class Courier {
    static final int LARGEST_BATCH = 100;

    private static final Duration AFTER_FAILURE = Duration.ofMillis(100);

    private final Run run;
    private final SpyLog log;
    private final Sender sender;
    private final Supplier<Moment> clock;

    Courier(Run run, SpyLog log, Sender sender, Supplier<Moment> clock) {
        this.run = run;
        this.log = log;
        this.sender = sender;
        this.clock = clock;
    }

    /** Waits for a happening, and tries once to send it. */
    void deliver() throws InterruptedException {
        List<Logged> page = log.awaitPending(LARGEST_BATCH, Duration.ofMinutes(1));
        if (page.isEmpty()) {
            return;
        }
        long last = page.get(page.size() - 1).number();
        try {
            sender.send(() -> batch(page, last < log.logged()));
            log.acknowledge(last);
        } catch (IOException e) {
            Thread.sleep(AFTER_FAILURE.toMillis()); // The uplink has said why.
        }
    }

    private Report.Batch batch(List<Logged> records, boolean more) {
        Moment now = clock.get();
        List<Report.Entry> entries = records.stream()
                .map(record -> new Report.Entry(record.number(), record.at().ageAt(now), record.what()))
                .toList();
        return new Report.Batch(run.host(), run.id(), run.uptime(), log.id(), entries, more);
    }

    /** Takes samples as far as the disk and the network, since cold code would cost a real crash some 100 ms. */
    void rehearse() {
        var key = new HostKey(run.host(), new byte[32]);
        List<Logged> samples = Stream.of(
                        new Happening.LayerChanged(new Watched("", "", Watched.Condition.CRASHED, "", false)),
                        new Happening.WorkerDied("", ""),
                        new Happening.GuestExited("", Watched.Condition.CRASHED, ""))
                .map(what -> new Logged(1, clock.get(), what))
                .toList();
        for (int round = 0; round < 20; round++) {
            samples.forEach(SpyLog::rehearse);
            key.seal(batch(samples, false));
        }
    }
}
