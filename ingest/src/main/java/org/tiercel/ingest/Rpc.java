package org.tiercel.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Event;
import org.tiercel.core.Ids;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.rules.OperationTable;
import org.tiercel.rules.VolumeTable;

/**
 * Turns copies of Nova's casts and calls into events.
 *
 * @param timeout of a call, where it is known
 */
record Rpc(
        JsonNode message,
        String routingKey,
        String bus,
        Instant at,
        @Nullable Duration timeout) {
    private static final String COMPUTE_PREFIX = "compute.";

    List<Event> read() {
        String method = Fields.word(message.path("method"));
        if (method == null) {
            return List.of();
        }
        JsonNode args = message.path("args");
        if (!message.has("_msg_id")) {
            return receiver().map(receiver -> casts(method, args, receiver)).orElse(List.of());
        }
        // Each process has a reply queue of its own, and a new one after a restart.
        String worker = Ids.of("w", message.path("_reply_q").asText());
        if (method.equals(OperationTable.SCHEDULER_CALL)) {
            return conductorReceipts(args, worker);
        }
        if (method.equals(VolumeTable.FIRST_CALL)) {
            return Fields.server(Fields.data(args.path("instance")))
                    .map(server -> attachBegun(server, Fields.word(args.path("volume_id"))))
                    .orElse(List.of());
        }
        return method.startsWith("object_") ? objectCall(args, worker).stream().toList() : List.of();
    }

    private List<Event> attachBegun(Event.ServerRef server, @Nullable String volumeId) {
        var notice =
                new Event.Notice(at, server, Fields.requestId(message), VolumeTable.FIRST_CALL, null, null, null, null);
        return volumeId == null ? List.of(notice) : List.of(notice, new Event.Reserving(at, server.id(), volumeId));
    }

    private Optional<ServiceId> receiver() {
        if (routingKey.startsWith(COMPUTE_PREFIX)) {
            return Optional.ofNullable(Fields.word(routingKey.substring(COMPUTE_PREFIX.length())))
                    .map(ServiceId::compute);
        }
        return routingKey.equals("conductor") ? Optional.of(ServiceId.conductor(bus)) : Optional.empty();
    }

    private List<Event> casts(String method, JsonNode args, ServiceId receiver) {
        var instances = new ArrayList<JsonNode>();
        instances.add(args.path("instance"));
        Fields.items(args.path("build_requests"))
                .forEach(request -> instances.add(Fields.data(request).path("instance")));
        if (method.equals(OperationTable.RESCHEDULE_CAST)) {
            Fields.items(args.path("instances")).forEach(instances::add);
        }
        int attempt = args.path("filter_properties")
                .path("retry")
                .path("num_attempts")
                .asInt();
        var events = new ArrayList<Event>();
        for (JsonNode object : instances) {
            JsonNode instance = Fields.data(object);
            String task = Fields.word(instance.path("task_state"));
            Fields.server(instance)
                    .ifPresent(server -> events.add(new Event.Cast(
                            at,
                            server,
                            Fields.requestId(message),
                            method,
                            receiver,
                            bus,
                            task,
                            attempt,
                            operation(method, args, instance),
                            Fields.word(args.path("image_id")))));
        }
        return events;
    }

    /** Some operations share their casts with another. */
    private static @Nullable Operation operation(String method, JsonNode args, JsonNode instance) {
        return switch (method) {
            case "rebuild_instance" -> args.path("recreate").asBoolean() ? Operation.EVACUATE : null;
            case "shelve_offload_instance" ->
                instance.path("task_state").asText().equals("shelving_offloading") ? Operation.SHELVE_OFFLOAD : null;
            case "migrate_server" -> {
                JsonNode flavor = Fields.data(args.path("flavor")).path("id");
                yield flavor.isNumber() && flavor.equals(instance.path("instance_type_id")) ? Operation.MIGRATE : null;
            }
            default -> null;
        };
    }

    private List<Event> conductorReceipts(JsonNode args, String worker) {
        var events = new ArrayList<Event>();
        for (JsonNode node : Fields.items(args.path("instance_uuids"))) {
            String id = Fields.word(node);
            if (id != null) {
                events.add(new Event.Receipt(
                        at,
                        Event.ServerRef.of(id),
                        Fields.requestId(message),
                        OperationTable.SCHEDULER_CALL,
                        ServiceId.conductor(bus),
                        worker));
            }
        }
        return events;
    }

    /** A compute has no database: it asks the conductor to record the start and end of each handler, and its reports. */
    private Optional<Event> objectCall(JsonNode args, String worker) {
        String method = args.path("objmethod").asText();
        JsonNode object = args.path("objinst");
        if (object.path("nova_object.name").asText().equals("Service") && method.equals("save")) {
            JsonNode service = Fields.data(object);
            return Optional.ofNullable(Fields.word(service.path("host")))
                    .filter(host -> service.path("binary").asText().equals(ServiceId.COMPUTE))
                    .map(host -> new Event.Heartbeat(
                            at, ServiceId.compute(host), bus, worker, timeout == null ? null : timeout.toMillis()));
        }
        String serverId = Fields.word(args.path("args").path(0));
        String handler = Fields.word(args.path("args").path(1));
        if (!args.path("objname").asText().equals("InstanceActionEvent") || serverId == null || handler == null) {
            return Optional.empty();
        }
        var server = Event.ServerRef.of(serverId);
        JsonNode options = args.path("kwargs");
        if (method.startsWith("event_finish")) {
            return Optional.of(new Event.Finish(
                    at, server, Fields.requestId(message), handler, worker, options.hasNonNull("exc_val")));
        }
        return Optional.ofNullable(Fields.word(options.path("host")))
                .filter(host -> method.equals("event_start"))
                .map(host -> new Event.Receipt(
                        at, server, Fields.requestId(message), handler, ServiceId.compute(host), worker));
    }
}
