package org.tiercel.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Budget;
import org.tiercel.core.Counter;
import org.tiercel.core.Event;
import org.tiercel.core.Meters;
import org.tiercel.core.Words;
import org.tiercel.oslo.Broker;
import org.tiercel.oslo.Envelope;

/** Turns what comes off a bus into events. What cannot be used is counted, and the stream goes on. */
final class Messages {
    private static final Logger LOG = LoggerFactory.getLogger(Messages.class);

    private final String bus;
    private final Meters meters;
    private final Budget complaints = new Budget(10, Duration.ofMinutes(1));

    Messages(String bus, Meters meters) {
        this.bus = bus;
        this.meters = meters;
    }

    /** @param message out of its envelope */
    static List<Event> read(JsonNode message, String routingKey, String bus, Instant at) {
        List<Event> ofServers = message.has("event_type")
                ? Notifications.read(message, at).stream().toList()
                : new Rpc(message, routingKey, bus, at).read();
        return Stream.concat(ofServers.stream(), new VolumeMessages(message, routingKey, bus, at).read().stream())
                .toList();
    }

    List<Event> read(Broker.Delivery delivery, Instant at) {
        try {
            JsonNode message = Envelope.open(Envelope.parse(delivery.body()));
            var events = new ArrayList<>(read(message, delivery.routingKey(), bus, at));
            PortOrigins.read(message, at).ifPresent(events::add);
            meters.count(Counter.MESSAGES, events.isEmpty() ? "ignored" : "used");
            return events;
        } catch (Envelope.Unreadable e) {
            meters.count(Counter.MESSAGES, e.isOversized() ? "oversized" : "malformed");
            if (complaints.tryTake()) {
                LOG.warn(
                        "Skipped a message to {} on {}: it {}",
                        Words.printable(delivery.routingKey()),
                        bus,
                        e.getMessage());
            }
            return List.of();
        }
    }
}
