package org.tiercel.core.spy;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The spot market's line to the spies. Safe for many threads. */
public interface Capping {
    /** As {@link Spies#heard}. */
    Optional<Report.Beat> heard(String host);

    /** Sends the order once. The future always completes normally, and within seconds. */
    CompletableFuture<Outcome> cap(String host, Order.Cap caps, long epoch);
}
