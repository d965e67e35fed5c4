package org.tiercel.ingest;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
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
    /** The notifiers' keys that the tap may be bound to, also from an earlier connection. */
    private final Set<String> watched = new LinkedHashSet<>();

    private Instant failedAt = Instant.MIN;
    private boolean warned;

    CinderBindings(Broker.Session session, BusOptions options) {
        this.session = session;
        this.options = options;
        if (!options.sharedTopic()) {
            watched.addAll(options.eventQueues());
        }
    }

    /**
     * A connection that is lost shows in the tap's next call.
     *
     * @param awaited the {@link NotifierQueues} that do not exist yet, which Cinder may be the first to send to
     */
    void tend(Set<String> awaited) {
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
            for (String queue : List.copyOf(watched)) {
                if (awaited.contains(queue)) {
                    session.bind(BusOptions.TAP_QUEUE, options.cinderExchange(), queue);
                } else {
                    session.unbind(BusOptions.TAP_QUEUE, options.cinderExchange(), queue);
                    watched.remove(queue);
                }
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
