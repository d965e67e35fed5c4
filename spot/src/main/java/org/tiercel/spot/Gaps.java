package org.tiercel.spot;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.tiercel.bus.Outlet;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.spot.Charge;
import org.tiercel.core.spot.LedgerEntry;

/** Charges the time in which nobody metered, where Nova's record shows that the server ran throughout. */
final class Gaps {
    /** After a longer one, the feature may have been off. */
    static final Duration LONGEST = Duration.ofHours(1);

    private record Gap(String serverId, Instant from, Instant to, List<LedgerEntry> entries) {}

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

    /** Nothing tells when a bid changed, so the lower one counts. */
    void add(Charge before, Charge after, NavigableMap<Instant, BigDecimal> prices) {
        Instant from = before.to();
        Instant to = after.from();
        if (!from.isBefore(to) || isTooLong(from, to) || !before.flavor().equals(after.flavor())) {
            return;
        }
        var steps = new TreeMap<>(prices.subMap(from, to));
        var first = prices.lowerEntry(from);
        // The prices are held to today's range, which a restart may have raised.
        steps.putIfAbsent(
                from, first == null ? before.price() : first.getValue().min(before.price()));
        var entries = new ArrayList<LedgerEntry>();
        steps.forEach((start, price) -> entries.add(new LedgerEntry(
                after.between(start, requireNonNullElse(steps.higherKey(start), to))
                        .at(before.bid().min(after.bid()), price),
                epoch,
                false)));
        waiting.add(new Gap(after.serverId(), from, to, entries));
    }

    void fill() throws CloudException, IOException, InterruptedException {
        for (Gap gap = waiting.poll(); gap != null; gap = waiting.poll()) {
            try {
                if (nova.isUntouchedSince(gap.serverId(), gap.from())) {
                    ledger.publish(gap.entries());
                }
            } catch (CloudException | IOException e) {
                if (!isTooLong(gap.to(), clock.instant())) {
                    waiting.add(gap);
                }
                throw e;
            }
        }
    }
}
