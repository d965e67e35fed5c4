package org.tiercel.spot;

import static java.time.temporal.ChronoUnit.SECONDS;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.tiercel.bus.Outlet;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.spot.Charge;
import org.tiercel.core.spot.LedgerEntry;

/** Charges the time in which nobody metered, where Nova's record shows that the server ran throughout. */
final class Gaps {
    /** After a longer one, the feature may have been off. */
    static final Duration LONGEST = Duration.ofHours(1);

    private record Gap(Charge before, Charge after, Instant priced) {}

    private final Nova nova;
    private final Outlet<LedgerEntry> ledger;
    private final long epoch;
    private final InstantSource clock;
    private final Queue<Gap> waiting = new ConcurrentLinkedQueue<>();

    Gaps(Nova nova, Outlet<LedgerEntry> ledger, long epoch, InstantSource clock) {
        this.nova = nova;
        this.ledger = ledger;
        this.epoch = epoch;
        this.clock = clock;
    }

    static boolean isTooLong(Instant from, Instant to) {
        return from.plus(LONGEST).isBefore(to);
    }

    /** @param priced since when the later price has stood */
    void add(Charge before, Charge after, Instant priced) {
        if (before.to().isBefore(after.from())
                && !isTooLong(before.to(), after.from())
                && before.flavor().equals(after.flavor())) {
            waiting.add(new Gap(before, after, priced));
        }
    }

    void fill() throws CloudException, IOException, InterruptedException {
        for (Gap gap = waiting.poll(); gap != null; gap = waiting.poll()) {
            try {
                if (nova.isUntouchedSince(gap.after().serverId(), gap.before().to())) {
                    ledger.publish(entries(gap));
                }
            } catch (CloudException | IOException e) {
                if (!isTooLong(gap.after().from(), clock.instant())) {
                    waiting.add(gap);
                }
                throw e;
            }
        }
    }

    /** Nothing tells when a bid changed, so the lower one counts. */
    private List<LedgerEntry> entries(Gap gap) {
        Instant from = gap.before().to();
        Instant to = gap.after().from();
        Instant change = Collections.min(List.of(to, Collections.max(List.of(from, gap.priced()))))
                .truncatedTo(SECONDS);
        BigDecimal bid = gap.before().bid().min(gap.after().bid());
        return Stream.of(
                        gap.after().between(from, change).at(bid, gap.before().price()),
                        gap.after().between(change, to).at(bid, gap.after().price()))
                .filter(charge -> charge.seconds() > 0)
                .map(charge -> new LedgerEntry(charge, epoch, false))
                .toList();
    }
}
