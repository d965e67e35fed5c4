package org.tiercel.ingest;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Report;

/** Which guests each spy sees: its last list, and what it has told since. Safe for many threads. */
final class Census {
    private static final int MAX_HOSTS = 20_000;

    /** @param logged the number of the last happening that it reflects */
    private record Roll(String run, long logged, Set<String> guests) {}

    private final Map<String, Roll> rolls = new HashMap<>();

    synchronized void hear(Report report) {
        Roll known = rolls.get(report.host());
        Roll roll = known != null && known.run().equals(report.run()) ? known : null;
        if (report instanceof Report.Beat beat && beat.guestIds() != null) {
            boolean room = known != null || rolls.size() < MAX_HOSTS;
            if (room && (roll == null || roll.logged() <= beat.logged())) {
                var listed = Set.copyOf(beat.guestIds());
                // Most lists are as they were, and the collector has done with the old one.
                var guests = roll != null && roll.guests().equals(listed) ? roll.guests() : listed;
                rolls.put(beat.host(), new Roll(beat.run(), beat.logged(), guests));
            }
        } else if (report instanceof Report.Batch batch && roll != null) {
            rolls.compute(batch.host(), (host, old) -> after(roll, batch));
        }
    }

    /** Null where happenings were lost, so that only the next list can tell. */
    private static @Nullable Roll after(Roll roll, Report.Batch batch) {
        var guests = new HashSet<>(roll.guests());
        long logged = roll.logged();
        for (Report.Entry entry : batch.entries()) {
            if (entry.number() > logged) {
                logged = entry.number();
                if (entry.what() instanceof Happening.GuestStarted started) {
                    guests.add(started.serverId());
                } else if (entry.what() instanceof Happening.GuestExited exited) {
                    guests.remove(exited.serverId());
                } else if (entry.what() instanceof Happening.Dropped) {
                    return null;
                }
            }
        }
        return new Roll(roll.run(), logged, Set.copyOf(guests));
    }

    /** Only of the hosts whose live heartbeat agrees. */
    synchronized Map<String, Set<String>> current(Function<String, Optional<Report.Beat>> heard) {
        var current = new HashMap<String, Set<String>>();
        rolls.forEach((host, roll) -> heard.apply(host)
                .filter(beat -> beat.run().equals(roll.run()))
                .filter(beat -> beat.logged() < roll.logged()
                        || (beat.logged() == roll.logged()
                                && beat.guests() == roll.guests().size()))
                .ifPresent(beat -> current.put(host, roll.guests())));
        return current;
    }
}
