package org.tiercel.ingest;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Words;
import org.tiercel.oslo.Broker;

/** Keeps the tap bound to Cinder's exchange. A bus may have none, or refuse it, and the rest of the tap goes on. */
final class CinderBindings {
    private static final Logger LOG = LoggerFactory.getLogger(CinderBindings.class);

    /** The broker logs each refusal. */
    private static final Duration RETRY = Duration.ofMinutes(1);

    private final Broker.Session session;
    private final BusOptions options;
    private Instant failedAt = Instant.MIN;
    private boolean warned;

    CinderBindings(Broker.Session session, BusOptions options) {
        this.session = session;
        this.options = options;
    }

    /** A connection that is lost shows in the tap's next call. */
    void tend() {
        if (!Due.after(failedAt, RETRY, Instant.now())) {
            return;
        }
        try {
            if (!session.hasExchange(options.cinderExchange())) {
                failedAt = Instant.now();
                return;
            }
            for (String key : options.cinderKeys()) {
                session.bind(BusOptions.TAP_QUEUE, options.cinderExchange(), key);
            }
        } catch (IOException e) {
            failedAt = Instant.now();
            if (!warned) {
                warned = true;
                LOG.warn("Cannot see Cinder's casts, and will keep trying: {}", Words.printable(Words.cause(e)));
            }
        }
    }
}
