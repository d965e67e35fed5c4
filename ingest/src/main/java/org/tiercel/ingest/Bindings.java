package org.tiercel.ingest;

import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.tiercel.oslo.Broker;

/** Keeps the tap bound to one exchange, for one connection. */
final class Bindings {
    private final Broker.Session session;
    private final String exchange;
    private final List<String> keys;

    /** The notifiers' keys that the tap may be bound to, also from an earlier connection. */
    private final Set<String> watched;

    Bindings(Broker.Session session, String exchange, List<String> keys, List<String> notifierQueues) {
        this.session = session;
        this.exchange = exchange;
        this.keys = keys;
        watched = new LinkedHashSet<>(notifierQueues);
    }

    /**
     * Binds again, since a binding can be lost.
     *
     * @param awaited the {@link NotifierQueues} that do not exist yet
     */
    void tend(Set<String> awaited) throws IOException {
        for (String key : keys) {
            session.bind(BusOptions.TAP_QUEUE, exchange, key);
        }
        for (String queue : List.copyOf(watched)) {
            if (awaited.contains(queue)) {
                session.bind(BusOptions.TAP_QUEUE, exchange, queue);
            } else {
                session.unbind(BusOptions.TAP_QUEUE, exchange, queue);
                watched.remove(queue);
            }
        }
    }
}
