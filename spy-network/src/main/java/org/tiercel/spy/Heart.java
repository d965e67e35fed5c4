package org.tiercel.spy;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.tiercel.core.spy.Report;
import org.tiercel.core.spy.Watched;
import org.tiercel.spy.link.Run;
import org.tiercel.spy.link.Sender;
import org.tiercel.spy.log.SpyLog;
import org.tiercel.spy.watch.Watcher;

/** Sends the heartbeat: one at a time, and each made anew. It never waits for the disk. */
final class Heart {
    private static final long GUEST_LIST_EVERY_MS = 60_000;
    private static final long AFTER_FAILURE_MS = 100;

    private final Run run;
    private final int every;
    private final SpyLog log;
    private final Watcher watcher;
    private final LongSupplier epoch;
    private final Supplier<List<String>> addresses;
    private final Sender sender;
    private long guestListDue;
    private long listedFor;

    Heart(
            Run run,
            Duration every,
            SpyLog log,
            Watcher watcher,
            LongSupplier epoch,
            Supplier<List<String>> addresses,
            Sender sender) {
        this.run = run;
        this.every = Math.toIntExact(every.toMillis());
        this.log = log;
        this.watcher = watcher;
        this.epoch = epoch;
        this.addresses = addresses;
        this.sender = sender;
    }

    /** @param taken is run once Kafka has the beat */
    Duration beat(Runnable taken) throws InterruptedException {
        long began = run.uptime();
        long leader = epoch.getAsLong();
        boolean listGuests = began >= guestListDue || leader != listedFor;
        try {
            sender.send(() -> describe(listGuests));
        } catch (IOException e) {
            guestListDue = 0; // Tiercel may come back knowing nothing.
            return Duration.ofMillis(AFTER_FAILURE_MS);
        }
        if (listGuests) {
            guestListDue = began + GUEST_LIST_EVERY_MS;
            listedFor = leader;
        }
        taken.run();
        return Duration.ofMillis(Math.max(0, began + every - run.uptime()));
    }

    private Report.Beat describe(boolean listGuests) {
        long logged = log.logged(); // First, so that the layers show at least this much.
        List<Watched> layers = watcher.layers();
        List<String> guests = watcher.guests();
        return new Report.Beat(
                run.host(),
                run.id(),
                run.uptime(),
                every,
                epoch.getAsLong(),
                addresses.get(),
                log.id(),
                logged,
                layers,
                guests.size(),
                listGuests ? guests : null);
    }
}
