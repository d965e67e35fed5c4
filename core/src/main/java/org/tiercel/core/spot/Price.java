package org.tiercel.core.spot;

import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What an hour of a flavor costs now.
 *
 * @param since null where its source has given no price, so that the lowest stands
 */
public record Price(
        String flavor, BigDecimal price, @Nullable Instant since, Source source, Tariff tariff) {
    public enum Source {
        API,
        FILE,
        CAPACITY
    }
}
