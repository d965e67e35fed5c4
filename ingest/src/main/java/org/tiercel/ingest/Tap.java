package org.tiercel.ingest;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.bus.Outlet;
import org.tiercel.core.Counter;
import org.tiercel.core.Event;
import org.tiercel.core.Meters;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Words;
import org.tiercel.oslo.Broker;

/**
 * Moves one bus's messages into Kafka. It acknowledges a message only once Kafka has its events, and reports a sight
 * only when nothing is left in its queues, so that the sight comes after everything that it vouches for.
 */
final class Tap {
    private static final Logger LOG = LoggerFactory.getLogger(Tap.class);
    private static final Duration SIGHT_EVERY = Duration.ofMillis(500);
    private static final Duration TEND_EVERY = Duration.ofSeconds(2);

    /** The broker logs each refusal. */
    private static final Duration RETRY_CINDER = Duration.ofMinutes(1);

    /** A queue that backs up for longer may have dropped its oldest messages. */
    private static final Duration LONGEST_LAG = Duration.ofSeconds(20);

    private final Broker broker;
    private final BusOptions options;
    private final Outlet<Event> events;
    private final Lookout lookout;
    private final Roster roster;
    private final Meters meters;
    private final Messages messages;
    private final Listener listener;

    /** Is shown each message with its events, one at a time, before the sight that vouches for them. Must not wait. */
    @FunctionalInterface
    interface Listener {
        Listener NONE = (delivery, events) -> {};

        void heard(Broker.Delivery delivery, List<Event> events);
    }

    /** All that is kept of a message until Kafka has its events. */
    private record Digest(String routingKey, List<Event> events) {}

    Tap(
            Broker broker,
            BusOptions options,
            Outlet<Event> events,
            Lookout lookout,
            Roster roster,
            Meters meters,
            Listener listener) {
        this.listener = listener;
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

    private Digest digest(Broker.Delivery delivery) {
        var read = messages.read(delivery, Instant.now());
        listener.heard(delivery, read);
        return new Digest(delivery.routingKey(), read);
    }

    private final class Connection {
        private final Broker.Session session;
        private final Broker.Intake<Digest> intake;
        private final NotifierQueues notifiers;
        private final Bindings nova;
        private final Bindings cinder;
        private final Instant openedAt = Instant.now();
        private boolean hasNova;
        private Instant cinderFailedAt = Instant.MIN;
        private boolean warnedOfCinder;
        private Instant since = Instant.MIN;
        private Instant caughtUpAt = Instant.MIN;

        Connection(Broker.Session session) throws IOException {
            this.session = session;
            hasNova = session.hasExchange(options.exchange());
            // Cinder may have a bus of its own.
            if (!hasNova && session.look(ServiceId.VOLUME_SCHEDULER).isEmpty()) {
                throw new IOException(
                        "it has no exchange " + options.exchange() + "; no Nova service has connected to it");
            }
            requireConsumers(session.look(BusOptions.TAP_QUEUE), 0);
            session.declare(BusOptions.TAP_QUEUE);
            intake = session.intake(Tap.this::digest);
            intake.consume(BusOptions.TAP_QUEUE);
            notifiers = new NotifierQueues(session, intake, options);
            var awaited = List.copyOf(notifiers.missing());
            nova = new Bindings(session, options.exchange(), options.tapKeys(), awaited);
            cinder = new Bindings(session, options.cinderExchange(), options.cinderKeys(), awaited);
            tend();
            notifiers.takeUp();
        }

        void pump() throws IOException, InterruptedException {
            Instant tendedAt = Instant.MIN;
            Instant lookedAt = Instant.MIN;
            while (true) {
                Instant now = Instant.now();
                if (Due.after(tendedAt, TEND_EVERY, now)) {
                    tend();
                    tendedAt = now;
                }
                boolean look = Due.after(lookedAt, SIGHT_EVERY, now);
                boolean empty = look && queuesAreEmpty();
                lookedAt = look ? now : lookedAt;
                forward(intake.poll(Duration.ofMillis(look ? 5 : 100)));
                boolean lagged = Due.after(caughtUpAt, LONGEST_LAG, now);
                if (empty) {
                    since = lagged ? Instant.now() : since;
                    caughtUpAt = now;
                    lookout.report(now, since, null);
                } else if (look && lagged && Due.after(openedAt, LONGEST_LAG, now)) {
                    lookout.blind("Tiercel is behind, and messages wait in its queues");
                }
            }
        }

        private void tend() throws IOException {
            if (!hasNova && session.hasExchange(options.exchange())) {
                hasNova = true;
                since = Instant.now();
            }
            notifiers.tend();
            if (hasNova) {
                nova.tend(notifiers.missing());
            }
            if (Due.after(cinderFailedAt, RETRY_CINDER, Instant.now())) {
                tendCinder();
            }
        }

        /** A bus may have no such exchange, or refuse it, and the rest goes on. A lost connection shows in the next call. */
        private void tendCinder() {
            try {
                if (session.hasExchange(options.cinderExchange())) {
                    cinder.tend(notifiers.missing());
                    return;
                }
            } catch (IOException e) {
                if (!warnedOfCinder) {
                    warnedOfCinder = true;
                    LOG.warn("Cannot see Cinder's casts, and will keep trying: {}", Words.printable(Words.cause(e)));
                }
            }
            cinderFailedAt = Instant.now();
        }

        private boolean queuesAreEmpty() throws IOException {
            boolean empty = isEmpty(BusOptions.TAP_QUEUE);
            for (String queue : notifiers.consumed()) {
                empty &= isEmpty(queue);
            }
            return empty;
        }

        /** A quorum queue that does not answer shows neither messages nor consumers, not even the tap itself. */
        private boolean isEmpty(String queue) throws IOException {
            var state = session.look(queue);
            requireConsumers(state, 1);
            return state.orElseThrow(() -> new IOException("the queue " + queue + " was deleted"))
                    .equals(new Broker.QueueState(1, 0));
        }

        /** Two readers of one queue would each get half of the receipts. */
        private static void requireConsumers(Optional<Broker.QueueState> state, int own) throws IOException {
            if (state.isPresent() && state.get().consumers() > own) {
                throw new IOException("another Tiercel, or a connection that one left behind, reads Tiercel's queues");
            }
        }

        private void forward(List<Digest> digests) throws IOException, InterruptedException {
            if (digests.isEmpty()) {
                return;
            }
            var batch = new ArrayList<Event>();
            digests.forEach(digest -> batch.addAll(digest.events()));
            events.publish(batch);
            session.acknowledge();
            for (Event event : batch) {
                if (event instanceof Event.Heartbeat beat) {
                    roster.mention(beat.service());
                    roster.mention(ServiceId.conductor(broker.name()));
                } else if (event instanceof Event.VolumeStep step && step.kind() == Event.VolumeStep.Kind.CAST) {
                    Optional.ofNullable(step.owner()).ifPresent(roster::mention);
                } else if (event instanceof Event.Cast cast) {
                    roster.mention(cast.receiver());
                } else if (event instanceof Event.Receipt receipt
                        && !receipt.service().isCompute()) {
                    roster.mention(ServiceId.scheduler(broker.name()));
                }
            }
            if (notifiers.delivered(digests.stream().map(Digest::routingKey))) {
                tend();
            }
        }
    }
}
