package org.tiercel.ingest;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Budget;
import org.tiercel.core.spy.Report;

/** The last live heartbeat of each host. Times are of the clock that never jumps. Safe for many threads. */
final class Pulses {
    static final int MAX_HOSTS = 20_000;
    private static final int RUNS_PER_HOST = 8;
    private static final int MISSED_BEATS = 4;
    private static final Duration GREET_AGAIN = Duration.ofSeconds(30);

    record Pulse(Report.Beat beat, long nanos) {
        /** No later than the spy's own uptime, since the beat took some time to come. */
        long uptime(long now) {
            return beat.uptime() + TimeUnit.NANOSECONDS.toMillis(now - nanos);
        }
    }

    private record Greeting(String run, long epoch, long nanos) {}

    private static final class Host {
        final Map<String, Long> uptimeByRun = new LinkedHashMap<>(4, 0.75f, true);

        @Nullable
        Pulse last;

        @Nullable
        Greeting greeted;
    }

    private final Map<String, Host> hosts = new LinkedHashMap<>(16, 0.75f, true);

    /** Whether the beat is live, and later than every other of its run. */
    synchronized boolean accept(Report.Beat beat, boolean live, long now) {
        var host = hosts.computeIfAbsent(beat.host(), name -> new Host());
        trim(hosts, MAX_HOSTS);
        if (beat.uptime() <= host.uptimeByRun.getOrDefault(beat.run(), -1L)) {
            return false;
        }
        host.uptimeByRun.put(beat.run(), beat.uptime());
        trim(host.uptimeByRun, RUNS_PER_HOST);
        if (live) {
            host.last = new Pulse(beat, now);
        }
        return live;
    }

    synchronized Optional<Pulse> recent(String name, long now) {
        return Optional.ofNullable(hosts.get(name)).map(host -> host.last).filter(pulse -> {
            long patience = Math.max((long) MISSED_BEATS * pulse.beat().every(), Continuity.LONGEST_GAP.toMillis());
            return now - pulse.nanos() <= TimeUnit.MILLISECONDS.toNanos(patience);
        });
    }

    /** Whether the beat's spy should be told the epoch now. If so, it is taken to have been told. */
    synchronized boolean takeGreeting(Report.Beat beat, long epoch, Budget pace, long now) {
        var host = hosts.get(beat.host());
        if (host == null || beat.epoch() >= epoch) {
            return false;
        }
        var last = host.greeted;
        boolean justTold = last != null
                && last.run().equals(beat.run())
                && last.epoch() == epoch
                && now - last.nanos() < GREET_AGAIN.toNanos();
        if (justTold || !pace.tryTake()) {
            return false;
        }
        host.greeted = new Greeting(beat.run(), epoch, now);
        return true;
    }

    private static void trim(Map<String, ?> leastRecentFirst, int limit) {
        if (leastRecentFirst.size() > limit) {
            leastRecentFirst.remove(leastRecentFirst.keySet().iterator().next());
        }
    }
}
