package org.tiercel.core.spot;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;

/**
 * Whole seconds for which a server ran with one bid at one price.
 *
 * @param to not included
 */
public record Charge(
        String serverId,
        String name,
        String projectId,
        String flavor,
        Instant from,
        Instant to,
        BigDecimal bid,
        BigDecimal price) {

    /** For an hour. */
    public BigDecimal rate() {
        return bid.min(price);
    }

    public long seconds() {
        return Duration.between(from, to).toSeconds();
    }

    public Charge between(Instant start, Instant end) {
        return new Charge(serverId, name, projectId, flavor, start, end, bid, price);
    }

    public Charge at(BigDecimal otherBid, BigDecimal otherPrice) {
        return new Charge(serverId, name, projectId, flavor, from, to, otherBid, otherPrice);
    }
}
