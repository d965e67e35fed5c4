package org.tiercel.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Budget;
import org.tiercel.core.Counter;
import org.tiercel.core.Event;
import org.tiercel.core.Meters;
import org.tiercel.core.Words;
import org.tiercel.oslo.Broker;
import org.tiercel.oslo.Envelope;
import org.tiercel.oslo.Skimmer;

/** Turns what comes off a bus into events. What cannot be used is counted, and the stream goes on. */
final class Messages {
    private static final Logger LOG = LoggerFactory.getLogger(Messages.class);

    /** Every field that a reader of messages looks at. The others are skipped as a message is parsed. */
    static final Set<String> FIELDS = Set.of("""
            _context_project_id _context_request_id _msg_id _reply_q args attachment_id backup_id bdm binary
            build_requests cascade display_name event_type exc_val filter_properties flavor host id image_id info_cache
            instance instance_id instance_properties instance_type_id instance_uuid instance_uuids instances kwargs
            method network_info new_size nova_object.data nova_object.name num_attempts objinst objmethod objname
            old_task_state payload project_id publisher_id recreate request_id request_spec retry snapshot snapshot_id
            source_volid state state_description state_update task_state tenant_id unmanage_only use_quota uuid
            versioned_object.data volume volume_id""".split("\\s+", -1));

    private static final Skimmer SKIMMER = new Skimmer(FIELDS);

    private final String bus;
    private final Meters meters;
    private final Budget complaints = new Budget(10, Duration.ofMinutes(1));

    Messages(String bus, Meters meters) {
        this.bus = bus;
        this.meters = meters;
    }

    /**
     * @param message out of its envelope
     * @return a new list, which the caller may add to
     */
    static List<Event> read(JsonNode message, String routingKey, String bus, Instant at) {
        return read(message, routingKey, bus, at, null);
    }

    private static List<Event> read(
            JsonNode message, String routingKey, String bus, Instant at, @Nullable Duration life) {
        var events = new ArrayList<Event>(1);
        if (message.has("event_type")) {
            Notifications.read(message, at).ifPresent(events::add);
        } else {
            events.addAll(new Rpc(message, routingKey, bus, at, life).read());
        }
        new VolumeMessages(message, routingKey, bus, at).read().ifPresent(events::add);
        return events;
    }

    List<Event> read(Broker.Delivery delivery, Instant at) {
        try {
            JsonNode message = SKIMMER.open(delivery.body());
            var events = read(message, delivery.routingKey(), bus, at, delivery.life());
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
