package org.tiercel.spot.simulation;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import org.tiercel.core.spot.Tariff;
import org.tiercel.spot.history.Series;

/**
 * One job, played against one history of prices. The last price stands for ever.
 *
 * @param start not before the first price
 * @param work how long the job takes at full speed
 * @param checkpointEvery so much work
 * @param restartTakes after a termination, in which the server is paid for and does no work
 */
public record Scenario(
        Series history,
        Instant start,
        Duration work,
        BigDecimal bid,
        Tariff tariff,
        Throughput throughput,
        Duration checkpointEvery,
        Duration checkpointTakes,
        Duration restartTakes,
        Billing billing) {

    public enum Billing {
        /** As Tiercel's ledger does. */
        SECOND,
        /** Each hour that is begun, at its first price. One that the provider cuts short is free. */
        HOUR
    }

    /** Units of work a second: {@code factor × cap^exponent}, with the cap in percent. */
    public record Throughput(double factor, double exponent) {
        /** The fit that Dawoud, Takouna and Meinel give. */
        public static final Throughput PAPER = new Throughput(0.2415, 1.0958);

        public double at(double cap) {
            return factor * Math.pow(cap, exponent);
        }

        double speed(double cap) {
            return at(cap) / at(Tariff.FULL);
        }
    }
}
