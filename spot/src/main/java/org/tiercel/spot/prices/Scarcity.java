package org.tiercel.spot.prices;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import org.tiercel.core.spot.Amounts;
import org.tiercel.core.spot.Tariff;

/**
 * How free capacity becomes a price: the lowest with so much or more free, the highest with so little or less, and in
 * a straight line between.
 *
 * @param plenty in percent of the vCPUs, like {@code scarce}
 */
public record Scarcity(double plenty, double scarce, Duration every) {
    public static final Scarcity DEFAULT = new Scarcity(50, 10, Duration.ofSeconds(30));

    /** In steps of 0.001, as the caps are, or in the range's own finer ones. */
    BigDecimal price(Tariff tariff, double percentFree) {
        BigDecimal range = Amounts.plain(tariff.maxPrice().subtract(tariff.minPrice()));
        BigDecimal rise = range.multiply(BigDecimal.valueOf((plenty - percentFree) / (plenty - scarce)))
                .setScale(Math.max(3, range.scale()), RoundingMode.HALF_UP);
        return Amounts.plain(tariff.clamp(tariff.minPrice().add(rise)));
    }
}
