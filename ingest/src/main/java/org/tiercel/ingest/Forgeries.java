package org.tiercel.ingest;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.bus.spy.HostName;
import org.tiercel.core.Budget;
import org.tiercel.core.Event;
import org.tiercel.core.Words;

/** Sums up refused reports, so that a flood of them is not a flood of events. For one thread. */
final class Forgeries {
    private static final Logger LOG = LoggerFactory.getLogger(Forgeries.class);

    private final Budget events = new Budget(1, Duration.ofSeconds(5));
    private final Budget logLines = new Budget(3, Duration.ofMinutes(3));
    private int count;
    private String host = "";
    private String cause = "";

    void note(String claimedHost, String why) {
        count = Math.max(count, count + 1);
        host = Words.shorten(claimedHost, HostName.MAX_LENGTH);
        cause = why;
    }

    Optional<Event> due(Instant now) {
        if (count == 0 || !events.tryTake()) {
            return Optional.empty();
        }
        if (logLines.tryTake()) {
            LOG.warn(
                    "Refused {}. The last named \"{}\", and {}",
                    Words.count(count, "report"),
                    Words.printable(host),
                    cause);
        }
        var forged = new Event.Forged(now, host, count);
        count = 0;
        return Optional.of(forged);
    }
}
