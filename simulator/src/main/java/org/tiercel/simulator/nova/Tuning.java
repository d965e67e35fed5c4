package org.tiercel.simulator.nova;

import java.time.Duration;

/**
 * The settings of Nova that the simulator knows.
 *
 * @param maxLimit the most servers on one page of a list
 */
public record Tuning(
        Duration reportInterval,
        Duration serviceDownTime,
        Duration rpcResponseTimeout,
        int maxConcurrentBuilds,
        int maxLimit) {

    /** Nova's defaults. */
    public static final Tuning NOVA =
            new Tuning(Duration.ofSeconds(10), Duration.ofSeconds(60), Duration.ofSeconds(60), 10, 1000);

    public Tuning {
        if (reportInterval.toMillis() < 1 || reportInterval.compareTo(serviceDownTime) >= 0) {
            throw new IllegalArgumentException("the report interval must be above 0 and below the service down time");
        }
        if (rpcResponseTimeout.toMillis() < 1 || maxConcurrentBuilds < 1 || maxLimit < 1) {
            throw new IllegalArgumentException("the timeout and the limits must be above 0");
        }
    }

    public Tuning withLiveness(Duration reportInterval, Duration serviceDownTime) {
        return new Tuning(reportInterval, serviceDownTime, rpcResponseTimeout, maxConcurrentBuilds, maxLimit);
    }

    public Tuning withRpcResponseTimeout(Duration rpcResponseTimeout) {
        return new Tuning(reportInterval, serviceDownTime, rpcResponseTimeout, maxConcurrentBuilds, maxLimit);
    }

    public Tuning withMaxLimit(int maxLimit) {
        return new Tuning(reportInterval, serviceDownTime, rpcResponseTimeout, maxConcurrentBuilds, maxLimit);
    }
}
