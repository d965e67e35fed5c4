package org.tiercel.core.spot;

import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What one server owes: for one charge, or for all of its charges in one flavor.
 *
 * @param outbidSeconds those in which the price was above its bid
 * @param bid null, like {@code price}, in a sum of charges
 */
public record BillLine(
        String projectId,
        String serverId,
        String name,
        String flavor,
        Instant from,
        Instant to,
        long seconds,
        long outbidSeconds,
        @Nullable BigDecimal bid,
        @Nullable BigDecimal price,
        BigDecimal amount) {}
