package org.tiercel.ingest;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.tiercel.bus.Outlet;
import org.tiercel.core.Counter;
import org.tiercel.core.Event;
import org.tiercel.core.Meters;
import org.tiercel.oslo.Broker;

/**
 * Moves one bus's messages into Kafka. It acknowledges a message only once Kafka has its events, and reports a sight
 * only when nothing is left in its queues, so that the sight comes after everything that it vouches for.
 */
final class Tap {
    private static final Duration SIGHT_EVERY = Duration.ofMillis(500);
    private static final Duration TEND_EVERY = Duration.ofSeconds(2);
    /** RabbitMQ logs an error for each look at a queue that does not exist, and most priorities are never used. */
    private static final Duration SEEK_RARE_EVERY = Duration.ofMinutes(1);

    /** A queue that backs up for longer may have dropped its oldest messages. */
    private static final Duration LONGEST_LAG = Duration.ofSeconds(20);

    private final Broker broker;
    private final BusOptions options;
    private final Outlet<Event> events;
    private final Lookout lookout;
    private final Roster roster;
    private final Meters meters;
    private final Messages messages;

    Tap(Broker broker, BusOptions options, Outlet<Event> events, Lookout lookout, Roster roster, Meters meters) {
        this.broker = broker;
        this.options = options;
        this.events = events;
        this.lookout = lookout;
        this.roster = roster;
        this.meters = meters;
        messages = new Messages(broker.name(), meters);
    }

    /** Returns when the connection is lost. */
    void run() throws IOException, InterruptedException {
        boolean connected = false;
        try (var session = broker.open()) {
            connected = true;
            meters.count(Counter.BUS_CONNECTIONS, "ok");
            new Connection(session).pump();
        } catch (IOException e) {
            if (!connected) {
                meters.count(Counter.BUS_CONNECTIONS, "failed");
            }
            lookout.blind(requireNonNullElse(e.getMessage(), "the connection was lost"));
        }
    }

    private final class Connection {
        private final Broker.Session session;
        private final Set<String> consumed = new LinkedHashSet<>();
        private Instant since = Instant.MIN;
        private Instant caughtUpAt = Instant.MIN;
        private Instant soughtRareAt = Instant.MIN;

        Connection(Broker.Session session) {
            this.session = session;
        }

        void pump() throws IOException, InterruptedException {
            if (!session.hasExchange(options.exchange())) {
                throw new IOException(
                        "it has no exchange " + options.exchange() + "; no Nova service has connected to it");
            }
            requireConsumers(session.look(BusOptions.TAP_QUEUE), 0);
            session.declare(BusOptions.TAP_QUEUE);
            session.consume(BusOptions.TAP_QUEUE);
            consumed.add(BusOptions.TAP_QUEUE);
            Instant tendedAt = Instant.MIN;
            Instant lookedAt = Instant.MIN;
            while (true) {
                Instant now = Instant.now();
                if (now.isAfter(tendedAt.plus(TEND_EVERY))) {
                    tend();
                    tendedAt = now;
                }
                boolean look = now.isAfter(lookedAt.plus(SIGHT_EVERY));
                boolean empty = look && queuesAreEmpty();
                lookedAt = look ? now : lookedAt;
                forward(session.poll(Duration.ofMillis(look ? 5 : 100)));
                if (empty) {
                    since = now.isAfter(caughtUpAt.plus(LONGEST_LAG)) ? Instant.now() : since;
                    caughtUpAt = now;
                    lookout.report(now, since, null);
                }
            }
        }

        /** Binds again, since a binding can be lost, and takes up the notifier's queues as they appear. */
        private void tend() throws IOException {
            for (String key : options.tapKeys()) {
                session.bind(BusOptions.TAP_QUEUE, options.exchange(), key);
            }
            if (options.sharedTopic()) {
                return;
            }
            var sought = options.eventQueues();
            if (Instant.now().isAfter(soughtRareAt.plus(SEEK_RARE_EVERY))) {
                sought = options.notificationQueues();
                soughtRareAt = Instant.now();
            }
            for (String queue : sought) {
                var state = consumed.contains(queue) ? Optional.<Broker.QueueState>empty() : session.look(queue);
                if (state.isPresent() && state.get().consumers() > 0) {
                    throw new IOException("something else reads the queue " + queue
                            + "; give Tiercel a topic of its own, or set bus.shared-topic");
                }
                if (state.isPresent()) {
                    session.consume(queue);
                    consumed.add(queue);
                }
            }
        }

        private boolean queuesAreEmpty() throws IOException {
            boolean empty = true;
            for (String queue : consumed) {
                var state = session.look(queue);
                requireConsumers(state, 1);
                empty &= state.orElseThrow(() -> new IOException("the queue " + queue + " was deleted"))
                                .waiting()
                        == 0;
            }
            return empty;
        }

        /** Two readers of one queue would each get half of the receipts. */
        private static void requireConsumers(Optional<Broker.QueueState> state, int own) throws IOException {
            if (state.isPresent() && state.get().consumers() > own) {
                throw new IOException("another Tiercel, or a connection that one left behind, reads Tiercel's queues");
            }
        }

        private void forward(List<Broker.Delivery> deliveries) throws IOException, InterruptedException {
            if (deliveries.isEmpty()) {
                return;
            }
            var batch = new ArrayList<Event>();
            deliveries.forEach(delivery -> batch.addAll(messages.read(delivery, Instant.now())));
            events.publish(batch);
            session.acknowledge();
            for (Event event : batch) {
                if (event instanceof Event.Heartbeat beat) {
                    roster.mention(beat.service());
                } else if (event instanceof Event.Cast cast) {
                    roster.mention(cast.receiver());
                }
            }
        }
    }
}
