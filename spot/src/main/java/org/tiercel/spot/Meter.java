package org.tiercel.spot;

import static java.time.temporal.ChronoUnit.SECONDS;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.tiercel.bus.Outlet;
import org.tiercel.core.spot.Amounts;
import org.tiercel.core.spot.Charge;
import org.tiercel.core.spot.LedgerEntry;
import org.tiercel.core.spot.Price;
import org.tiercel.spot.prices.PriceBoard;

/**
 * Writes the ledger. A second is charged on the terms that stand at its end. A charge only grows, and the next begins
 * where it ends.
 */
final class Meter {
    /** A change reaches the meter a moment after it is made, and must not find its second charged already. */
    private static final Duration LAG = Duration.ofSeconds(2);

    private static final Duration CHECKPOINT = Duration.ofSeconds(5);
    private static final int CHECKPOINTS_PER_SECOND = 100;

    private final Outlet<LedgerEntry> ledger;
    private final PriceBoard board;
    private final Gaps gaps;
    private final long epoch;
    private final Map<String, Charge> open = new HashMap<>();

    /** The last entry of each server that has no open charge. */
    private final Map<String, LedgerEntry> left = new HashMap<>();

    private final Map<String, Integer> turns = new HashMap<>();
    private final Map<String, LedgerEntry> unsent = new LinkedHashMap<>();
    private Instant checkpointAt = Instant.MIN;
    private Instant sentAt = Instant.MIN;

    /** @param stored the last entry of each server that has a recent one */
    Meter(Outlet<LedgerEntry> ledger, PriceBoard board, Gaps gaps, long epoch, Collection<LedgerEntry> stored) {
        this.ledger = ledger;
        this.board = board;
        this.gaps = gaps;
        this.epoch = epoch;
        stored.forEach(entry -> left.put(entry.charge().serverId(), entry));
    }

    /** Of two entries of a server, in the order of their writing: the one that tells how it last stood. */
    static LedgerEntry later(LedgerEntry first, LedgerEntry second) {
        var order = Comparator.comparing(Charge::to).thenComparing(Charge::from);
        return order.compare(first.charge(), second.charge()) > 0 ? first : second;
    }

    void round(List<Sighting> sightings, Map<String, Price> prices, Instant now)
            throws IOException, InterruptedException {
        if (sentAt.plus(CHECKPOINT).isBefore(now)) {
            // Kafka has been away, and the board needs a moment to hear of a price that another member set meanwhile.
            checkpointAt = Collections.max(List.of(checkpointAt, now.plus(CHECKPOINT)));
        }
        boolean checkpoint = !now.isBefore(checkpointAt);
        if (checkpoint) {
            checkpointAt = now.plus(CHECKPOINT).plusSeconds(open.size() / CHECKPOINTS_PER_SECOND);
            var present = sightings.stream().map(seen -> seen.server().id()).collect(Collectors.toSet());
            turns.keySet().retainAll(present);
            left.values()
                    .removeIf(entry -> !present.contains(entry.charge().serverId())
                            && Gaps.isTooLong(entry.charge().to(), now));
        }
        for (Sighting seen : sightings) {
            follow(seen, prices, now);
            Charge charge = open.get(seen.server().id());
            if (checkpoint && charge != null) {
                Instant upTo = Collections.min(List.of(now.minus(LAG), requireNonNull(seen.sureUpTo())));
                write(charge.between(charge.from(), boundary(charge, upTo, now)), true);
            }
        }
        if (!unsent.isEmpty()) {
            ledger.publish(new ArrayList<>(unsent.values()));
            unsent.clear();
        }
        sentAt = now;
    }

    private void follow(Sighting seen, Map<String, Price> prices, Instant now) {
        String id = seen.server().id();
        Charge charge = open.get(id);
        int changes = seen.turn() - requireNonNullElse(turns.put(id, seen.turn()), seen.turn());
        if (charge != null && (!seen.isSure() || changes > 1)) {
            // Nothing tells what happened after its end, so that is a gap.
            open.remove(id);
            var last = new LedgerEntry(charge, epoch, true);
            left.put(id, last);
            if (charge.from().equals(charge.to())) {
                unsent.remove(last.key()); // Sent late, it would replace the gap's entry, which has its key.
            }
        } else if (charge != null && changes == 1) {
            reprice(id, seen.since(), now);
            close(requireNonNull(open.get(id)), seen.since(), now);
        }
        if (!seen.isSure()) {
            return;
        }
        BigDecimal bid = seen.paying();
        Price price = prices.get(seen.server().flavor());
        if (bid == null || price == null) {
            LedgerEntry last = left.get(id);
            if (last != null && last.ongoing()) {
                write(last.charge(), false); // It has been seen at rest, which the next leader must know too.
            }
        } else if (!open.containsKey(id)) {
            begin(seen, bid, price, now);
        } else {
            reprice(id, requireNonNull(seen.sureUpTo()), now);
        }
    }

    private void begin(Sighting seen, BigDecimal bid, Price price, Instant now) {
        Listed server = seen.server();
        LedgerEntry last = left.remove(server.id());
        Instant priced = requireNonNullElse(price.since(), Instant.MIN);
        // What lies between an unfinished charge and now takes more evidence than the server's state.
        Instant start = last != null && last.ongoing() ? now : Collections.max(List.of(seen.since(), priced));
        start = Collections.min(List.of(start, now)).truncatedTo(SECONDS);
        if (last != null && last.charge().to().isAfter(start)) {
            start = last.charge().to();
        }
        var charge = new Charge(
                server.id(), server.name(), server.projectId(), server.flavor(), start, start, bid, price.price());
        if (last != null && last.ongoing()) {
            gaps.add(last.charge(), charge, board.steps(server.flavor()));
        }
        write(charge, true);
    }

    /** Begins a new charge wherever the price became another, up to a time at which the server is known to have run. */
    private void reprice(String serverId, Instant upTo, Instant now) {
        Charge charge = requireNonNull(open.get(serverId));
        var steps = board.steps(charge.flavor());
        for (var step : steps.tailMap(requireNonNullElse(steps.floorKey(charge.to()), Instant.MIN), true)
                .entrySet()) {
            if (!step.getKey().isAfter(upTo) && !Amounts.same(step.getValue(), charge.price())) {
                Instant at = close(charge, step.getKey(), now);
                left.remove(serverId);
                charge = charge.between(at, at).at(charge.bid(), step.getValue());
                write(charge, true);
            }
        }
    }

    private Instant close(Charge charge, Instant at, Instant now) {
        Instant end = boundary(charge, at, now);
        write(charge.between(charge.from(), end), false);
        return end;
    }

    /** Whole, not in the future, and not before what has been charged. */
    private static Instant boundary(Charge charge, Instant wished, Instant now) {
        return Collections.max(
                List.of(charge.to(), Collections.min(List.of(wished, now)).truncatedTo(SECONDS)));
    }

    private void write(Charge charge, boolean ongoing) {
        var entry = new LedgerEntry(charge, epoch, ongoing);
        if (!ongoing) {
            open.remove(charge.serverId());
            left.put(charge.serverId(), entry);
        } else if (charge.equals(open.put(charge.serverId(), charge))) {
            return;
        }
        unsent.put(entry.key(), entry);
    }
}
