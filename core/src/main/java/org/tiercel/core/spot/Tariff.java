package org.tiercel.core.spot;

import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * A flavor's range of prices, and the floor under its caps.
 *
 * @param minCap in percent
 */
public record Tariff(BigDecimal minPrice, BigDecimal maxPrice, double minCap) {
    /** The cap of a server that is not slowed. */
    public static final double FULL = 100;

    public static final double USUAL_MIN_CAP = 10;

    private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);

    /**
     * In percent, to one decimal place. Each 0.001 by which the price passes the bid takes one step off, and the range
     * has as many steps as it has such prices. Dawoud, Takouna and Meinel call this an elastic spot instance.
     */
    public double cap(BigDecimal bid, BigDecimal price) {
        if (bid.compareTo(price) >= 0) {
            return FULL;
        }
        BigDecimal steps = maxPrice.subtract(minPrice).movePointRight(3).add(BigDecimal.ONE);
        BigDecimal left = steps.subtract(price.subtract(bid).movePointRight(3));
        return Math.max(
                minCap,
                HUNDRED.multiply(left).divide(steps, 1, RoundingMode.HALF_UP).doubleValue());
    }

    /** The price in the range that is nearest to this one. */
    public BigDecimal clamp(BigDecimal price) {
        return price.max(minPrice).min(maxPrice);
    }

    public boolean allows(BigDecimal price) {
        return clamp(price).compareTo(price) == 0;
    }

    /** Such as {@code 0.076 to 0.084}. */
    public String range() {
        return minPrice.toPlainString() + " to " + maxPrice.toPlainString();
    }

    /** Such as {@code 55.6}, or {@code 100}. */
    public static String percent(double cap) {
        return Amounts.plain(BigDecimal.valueOf(cap)).toPlainString();
    }
}
