package org.tiercel.ingest;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.bus.Outlet;
import org.tiercel.core.Budget;
import org.tiercel.core.Counter;
import org.tiercel.core.Event;
import org.tiercel.core.Event.Probe.Outcome;
import org.tiercel.core.Meters;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Words;
import org.tiercel.oslo.Broker;
import org.tiercel.oslo.Ping;

/**
 * Looks at each service's queue and pings it, within a budget. After a failure it sends a second ping straight into
 * the queue: an answer to that one alone shows that the service lives and its binding is gone.
 */
final class Prober {
    private static final Logger LOG = LoggerFactory.getLogger(Prober.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(3);
    /** For a service that keeps failing, so that one that is merely slow gets to answer. */
    private static final Duration LONG_TIMEOUT = Duration.ofSeconds(10);
    /** Two replies can pass each other. */
    private static final Duration OTHER_REPLY = Duration.ofSeconds(1);

    private static final Duration AFTER_REFUSAL = Duration.ofMinutes(1);

    /** What a deserted queue shows, and also a quorum queue that is slow or has no leader. So one look proves nothing. */
    private static final Broker.QueueState BLANK = new Broker.QueueState(0, 0);

    private static final Duration LOOK_AGAIN = Duration.ofSeconds(1);
    private static final Duration BLANK_FOR = Duration.ofSeconds(2);
    /** Messages that nobody reads seldom go, so there an election is the likelier cause. */
    private static final Duration BLANK_AFTER_BACKLOG = Duration.ofSeconds(10);

    private final Broker broker;
    private final BusOptions options;
    private final Outlet<Event> events;
    private final Lookout tap;
    private final Roster roster;
    private final Meters meters;
    private final Budget budget;
    private final Map<ServiceId, Flight> flights = new HashMap<>();
    private final Map<ServiceId, Blank> blanks = new HashMap<>();
    /** Those whose last probe found messages and no consumer. */
    private final Set<ServiceId> backlogged = new HashSet<>();

    private final List<Event> results = new ArrayList<>();

    private Turns turns;
    private Instant cinderRefusedAt = Instant.MIN;
    private volatile @Nullable String problem;

    private record Flight(
            String id, Instant beganAt, Instant deadline, Broker.QueueState queue, boolean answeredDirect) {
        String directId() {
            return id + "d";
        }
    }

    /** A probe that has found only {@link #BLANK} so far. */
    private record Blank(Instant beganAt, Instant lookedAt) {}

    Prober(Broker broker, BusOptions options, Outlet<Event> events, Lookout tap, Roster roster, Meters meters) {
        this.broker = broker;
        this.options = options;
        this.events = events;
        this.tap = tap;
        this.roster = roster;
        this.meters = meters;
        budget = new Budget(options.pingsPerSecond(), Duration.ofSeconds(1));
        turns = new Turns(roster, options.pingEvery());
    }

    /** Probes for as long as the tap sees the bus without a gap. */
    void run() throws IOException, InterruptedException {
        var since = tap.clearSince();
        if (since.isEmpty()) {
            return;
        }
        turns = new Turns(roster, options.pingEvery());
        flights.clear();
        blanks.clear();
        results.clear();
        try (var session = broker.open()) {
            if (!options.listenOnly()) {
                // A second reader would take every other reply, and a healthy service would look deaf.
                if (session.look(BusOptions.REPLY_QUEUE)
                        .filter(queue -> queue.consumers() > 0)
                        .isPresent()) {
                    throw new IOException("another connection still reads the queue " + BusOptions.REPLY_QUEUE);
                }
                session.declare(BusOptions.REPLY_QUEUE);
                session.consume(BusOptions.REPLY_QUEUE);
            }
            seekSharedServices(session);
            while (tap.clearSince().equals(since)) {
                launch(session);
                Instant now = Instant.now();
                land(session.poll(Duration.ofMillis(50)), now);
                session.acknowledge();
                if (!results.isEmpty()) {
                    events.publish(List.copyOf(results));
                    results.clear();
                    problem = null;
                }
            }
        } catch (IOException e) {
            // When the broker goes, the tap says so. Anything else is news, such as a right that is missing.
            Thread.sleep(Turns.LEAST_PAUSE.toMillis());
            if (tap.clearSince().equals(since)) {
                problem = Words.cause(e);
            }
            LOG.debug("Stopped probing {}: {}", broker.name(), e.getMessage());
        }
    }

    /** Why no probe gets through, though the tap sees the bus. Without probes, no lost cast or deaf service is found. */
    @Nullable
    String problem() {
        return tap.clearSince().isPresent() ? problem : null;
    }

    /** A cell's bus has no scheduler, and a bus for notifications has neither. The tap notices any that come later. */
    private void seekSharedServices(Broker.Session session) throws IOException {
        for (var service : List.of(
                ServiceId.conductor(broker.name()),
                ServiceId.scheduler(broker.name()),
                ServiceId.volumeScheduler(broker.name()))) {
            if (!roster.has(service) && session.look(service.queue()).isPresent()) {
                roster.mention(service);
            }
        }
    }

    private void launch(Broker.Session session) throws IOException {
        Instant now = Instant.now();
        for (ServiceId rumour : roster.takeRumours()) {
            if (session.look(rumour.queue()).isPresent()) {
                roster.mention(rumour);
            }
        }
        for (var blank : Map.copyOf(blanks).entrySet()) {
            if (Due.after(blank.getValue().lookedAt(), LOOK_AGAIN, now)) {
                probe(session, blank.getKey());
            }
        }
        while (true) {
            var due = turns.next(now, service -> !flights.containsKey(service) && !blanks.containsKey(service));
            if (due.isEmpty() || !budget.tryTake()) {
                return;
            }
            turns.begin(due.get(), now);
            probe(session, due.get());
        }
    }

    private void probe(Broker.Session session, ServiceId service) throws IOException {
        Instant beganAt = Instant.now();
        var found = session.look(service.queue());
        var queue = found.orElse(BLANK);
        Blank earlier = blanks.remove(service);
        if (found.isPresent() && queue.equals(BLANK)) {
            foundBlank(service, new Blank(earlier == null ? beganAt : earlier.beganAt(), beganAt));
        } else if (queue.consumers() == 0) {
            // Pings would only pile up, and hide whether a real cast waits.
            finish(service, beganAt, queue, found.isEmpty() ? Outcome.NO_QUEUE : Outcome.NO_CONSUMER);
        } else if (options.listenOnly()) {
            finish(service, beganAt, queue, Outcome.NOT_PINGED);
        } else {
            int failures = turns.failures(service);
            Duration timeout = failures > Turns.QUICK_RETRIES ? LONG_TIMEOUT : TIMEOUT;
            String id = UUID.randomUUID().toString().replace("-", "");
            var flight = new Flight(id, beganAt, Instant.now().plus(timeout), queue, false);
            if (!send(session, service, id, timeout)) {
                finish(service, beganAt, queue, Outcome.NOT_PINGED);
                return;
            }
            if (failures > 0) {
                budget.owe();
                session.publish("", service.queue(), ping(service, flight.directId()), timeout);
            }
            flights.put(service, flight);
        }
    }

    /** The probe is dated by its first look, so that all of them come after whatever it is evidence of. */
    private void foundBlank(ServiceId service, Blank blank) {
        Duration wait = backlogged.contains(service) ? BLANK_AFTER_BACKLOG : BLANK_FOR;
        if (Due.after(blank.beganAt(), wait, blank.lookedAt())) {
            finish(service, blank.beganAt(), BLANK, Outcome.NO_CONSUMER);
        } else {
            blanks.put(service, blank);
        }
    }

    /** @return false where Cinder's exchange is closed to Tiercel, which must not stop the probes of Nova */
    private boolean send(Broker.Session session, ServiceId service, String id, Duration timeout) throws IOException {
        if (!service.isOfCinder()) {
            session.publish(options.exchange(), service.queue(), ping(service, id), timeout);
            return true;
        }
        if (!Due.after(cinderRefusedAt, AFTER_REFUSAL, Instant.now())) {
            return false;
        }
        try {
            session.publish(options.cinderExchange(), service.queue(), ping(service, id), timeout);
            return true;
        } catch (IOException e) {
            cinderRefusedAt = Instant.now();
            LOG.debug("Cannot ping {}: {}", service, e.getMessage());
            return false;
        }
    }

    private static byte[] ping(ServiceId service, String id) {
        return service.isOfCinder()
                ? Ping.callOfCinder(id, BusOptions.REPLY_QUEUE)
                : Ping.call(id, BusOptions.REPLY_QUEUE);
    }

    /** @param polledAt before the replies were fetched, so that a pause of Tiercel's own times nothing out */
    private void land(List<Broker.Delivery> replies, Instant polledAt) {
        var answered = new HashSet<String>();
        replies.forEach(reply -> Ping.answered(reply.body()).ifPresent(answered::add));
        Map.copyOf(flights).forEach((service, flight) -> {
            if (answered.contains(flight.id())) {
                finish(service, flight.beganAt(), flight.queue(), Outcome.ANSWERED);
            } else if (answered.contains(flight.directId())) {
                flights.put(
                        service,
                        new Flight(
                                flight.id(), flight.beganAt(), Instant.now().plus(OTHER_REPLY), flight.queue(), true));
            } else if (polledAt.isAfter(flight.deadline())) {
                finish(
                        service,
                        flight.beganAt(),
                        flight.queue(),
                        flight.answeredDirect() ? Outcome.UNBOUND : Outcome.UNANSWERED);
            }
        });
    }

    private void finish(ServiceId service, Instant beganAt, Broker.QueueState queue, Outcome outcome) {
        flights.remove(service);
        if (queue.consumers() == 0 && queue.waiting() > 0) {
            backlogged.add(service);
        } else {
            backlogged.remove(service);
        }
        boolean good = outcome == Outcome.ANSWERED || outcome == Outcome.NOT_PINGED;
        turns.end(service, good);
        var probe = new Event.Probe(
                Instant.now(), beganAt, service, broker.name(), outcome, queue.consumers(), queue.waiting());
        roster.probed(probe);
        results.add(probe);
        meters.count(Counter.PROBES, Words.of(outcome));
    }
}
