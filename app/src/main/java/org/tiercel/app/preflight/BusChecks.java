package org.tiercel.app.preflight;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.tiercel.app.preflight.Check.Result;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Words;
import org.tiercel.ingest.BusOptions;
import org.tiercel.oslo.Broker;
import org.tiercel.oslo.LoginRefusedException;
import org.tiercel.oslo.Ping;

/** Tries on one bus what Tiercel will do there, through a queue of its own, so that a running Tiercel is not disturbed. */
record BusChecks(Broker broker, BusOptions options, BrokerRights rights, Consumer<Check> report) {
    static final String QUEUE = "tiercel.preflight";
    private static final String GRANT = "If a right is missing, on the broker:";
    private static final Duration PING_TIMEOUT = Duration.ofSeconds(5);

    /** @return those of the computes that have a queue here; empty where the bus could not be used */
    Optional<List<String>> run(List<String> computes) throws InterruptedException {
        Broker.Session session;
        try {
            session = broker.open();
        } catch (LoginRefusedException e) {
            report(
                    Result.FAILED,
                    "bus",
                    String.valueOf(e.getMessage()),
                    "To make the user " + rights.user() + " and give it its rights, on the broker:",
                    "  " + rights.addUser(),
                    "  " + rights.permissions());
            return Optional.empty();
        } catch (IOException e) {
            report(Result.UNREACHABLE, "bus", String.valueOf(e.getMessage()));
            return Optional.empty();
        }
        try (session) {
            if (!session.hasExchange(options.exchange())) {
                if (session.look(ServiceId.VOLUME_SCHEDULER).isPresent()) {
                    session.declare(QUEUE);
                    cinder(session);
                    return Optional.of(List.of());
                }
                report(
                        Result.FAILED,
                        "bus",
                        broker.name() + " has no exchange " + options.exchange(),
                        "Use the transport_url of nova.conf, with its virtual host. If Nova sets control_exchange, set bus.exchange.");
                return Optional.empty();
            }
            session.declare(QUEUE);
            session.bind(QUEUE, options.exchange(), QUEUE);
            session.consume(QUEUE);
            report(Result.OK, "bus", broker.name() + ": may declare, bind and read queues of its own");
            notifications(session);
            cinder(session);
            if (!options.listenOnly() && session.look("conductor").isPresent()) {
                ping(session, options.exchange(), "through the exchange");
                ping(session, "", "straight into its queue");
            }
            var found = new ArrayList<String>();
            for (String host : computes) {
                session.look(ServiceId.compute(host).queue()).ifPresent(queue -> found.add(host));
            }
            return Optional.of(found);
        } catch (IOException e) {
            report(Result.FAILED, "bus", String.valueOf(e.getMessage()), GRANT, "  " + rights.permissions());
            return Optional.empty();
        }
    }

    /** Says nothing of a bus that Cinder does not use. */
    private void cinder(Broker.Session session) throws IOException {
        if (session.look(ServiceId.VOLUME_SCHEDULER).isEmpty()) {
            return;
        }
        String exchange = options.cinderExchange();
        String advice = "Lost casts to Cinder will show only as slow. Check bus.cinder-exchange.";
        try {
            session.bind(QUEUE, exchange, QUEUE);
            if (!options.listenOnly()) {
                // Only Tiercel's own queue has this key.
                session.publish(exchange, QUEUE, Ping.callOfCinder(QUEUE, QUEUE), PING_TIMEOUT);
            }
            report(Result.OK, "cinder", broker.name() + ": may use the exchange " + exchange);
        } catch (IOException e) {
            report(
                    Result.WARNING,
                    "cinder",
                    String.valueOf(e.getMessage()),
                    advice,
                    GRANT,
                    "  " + rights.permissions());
        }
    }

    private void notifications(Broker.Session session) throws IOException {
        String queue = options.notificationQueues().get(0);
        // A Tiercel that is running reads its tap too.
        if (!options.sharedTopic() && hasReader(session, queue) && !hasReader(session, BusOptions.TAP_QUEUE)) {
            report(
                    Result.FAILED,
                    "notifications",
                    "something else reads the queue " + queue,
                    "Give Tiercel a topic of its own, or set bus.shared-topic.");
            return;
        }
        if (session.look(queue).isPresent()) {
            report(Result.OK, "notifications", "they are sent to " + queue);
            return;
        }
        report.accept(Check.of(Result.WARNING, "notifications", "none has been sent to " + queue + " yet")
                .mendedBy(
                        "Tiercel works without them, but cannot name the step of a build. In nova.conf, beside any topics already there:",
                        CloudRights.notifications(options.topic())));
    }

    private static boolean hasReader(Broker.Session session, String queue) throws IOException {
        return session.look(queue).filter(state -> state.consumers() > 0).isPresent();
    }

    private void ping(Broker.Session session, String exchange, String way) throws IOException, InterruptedException {
        String id = UUID.randomUUID().toString();
        Instant sent = Instant.now();
        session.publish(exchange, "conductor", Ping.call(id, QUEUE), PING_TIMEOUT);
        while (Instant.now().isBefore(sent.plus(PING_TIMEOUT))) {
            var replies = session.poll(Duration.ofMillis(100));
            session.acknowledge();
            if (replies.stream().anyMatch(reply -> Ping.answered(reply.body()).equals(Optional.of(id)))) {
                report(Result.OK, "ping", "nova-conductor answered a ping sent " + way);
                return;
            }
        }
        report(
                Result.FAILED,
                "ping",
                "nova-conductor did not answer a ping sent " + way + " within " + Words.of(PING_TIMEOUT));
    }

    private void report(Result result, String name, String detail, String... remedy) {
        report.accept(Check.of(result, name, detail, remedy));
    }
}
