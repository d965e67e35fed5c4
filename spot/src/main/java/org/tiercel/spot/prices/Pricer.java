package org.tiercel.spot.prices;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.spot.Amounts;
import org.tiercel.core.spot.Price;

/** Puts a feed's prices on the board, and falls back to the lowest where the feed stays broken. */
public final class Pricer {
    static final Duration HOLD = Duration.ofMinutes(5);

    /** An editor that saves a file may leave none for a moment. */
    private static final Duration PASSING = Duration.ofSeconds(3);

    private record Outage(Instant since, String cause) {}

    private final @Nullable Feed feed;
    private final PriceBoard board;
    private final InstantSource clock;
    private volatile Map<String, BigDecimal> vouched = Map.of();
    private volatile @Nullable Outage outage;

    /** @param feed null where an operator sets the prices */
    public Pricer(@Nullable Feed feed, PriceBoard board, InstantSource clock) {
        this.feed = feed;
        this.board = board;
        this.clock = clock;
    }

    public Duration every() {
        return feed == null ? Duration.ofDays(1) : feed.every();
    }

    public void round() throws IOException, InterruptedException {
        if (feed == null) {
            return;
        }
        Instant now = clock.instant();
        try {
            Optional<Map<String, BigDecimal>> read = feed.read(now);
            if (read.isPresent()) {
                outage = null;
                vouched = read.get();
                for (var price : read.get().entrySet()) {
                    board.publish(price.getKey(), price.getValue());
                }
            }
        } catch (BadInput | CloudException e) {
            Outage last = outage;
            var current = new Outage(last == null ? now : last.since(), String.valueOf(e.getMessage()));
            outage = current;
            vouched = Map.of();
            if (current.since().plus(HOLD).isBefore(now)) {
                for (Price price : board.byFlavor().values()) {
                    board.publish(price.flavor(), price.tariff().minPrice());
                }
            }
        }
    }

    public Optional<String> problem() {
        return Optional.ofNullable(outage)
                .filter(current -> current.since().plus(PASSING).isBefore(clock.instant()))
                .map(Outage::cause);
    }

    /** The flavor's price, unless that is only the last one known, or the lowest for want of any. */
    public Optional<BigDecimal> vouchedFor(String flavor) {
        BigDecimal read = vouched.get(flavor);
        return board.find(flavor)
                .filter(price -> feed == null ? price.since() != null : Amounts.same(read, price.price()))
                .map(Price::price);
    }
}
