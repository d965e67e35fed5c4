package org.tiercel.spot.simulation;

import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How one strategy fared.
 *
 * @param finishedAt null where the job never finishes; the rest then counts up to the last price
 * @param lostWorkSeconds at full speed
 * @param throughput the work that was kept, in units a second of the whole time
 * @param revenue the cost, and the capacity that the job gave up, sold at the price of the moment
 */
public record Result(
        Strategy strategy,
        @Nullable Instant finishedAt,
        long seconds,
        int terminations,
        long lostWorkSeconds,
        double throughput,
        BigDecimal cost,
        BigDecimal revenue,
        BigDecimal revenuePerHour) {}
