package org.tiercel.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Event;
import org.tiercel.core.Event.VolumeStep.Kind;
import org.tiercel.core.Evidence;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;
import org.tiercel.rules.VolumeTable;

/** Turns the casts and notifications about volumes, Cinder's and Nova's, into events. */
record VolumeMessages(JsonNode message, String routingKey, String bus, Instant at) {
    private static final int LONGEST_NAME = 255;

    Optional<Event> read() {
        // Without it, the steps of one request could not be told from another's.
        if (Fields.requestId(message) == null || message.has("_msg_id")) {
            return Optional.empty();
        }
        return message.has("event_type") ? notification() : cast();
    }

    private Optional<Event> cast() {
        String method = message.path("method").asText();
        return Optional.ofNullable(Fields.place(routingKey))
                .flatMap(queue -> ServiceId.reading(queue, bus))
                // Nova has an extend_volume too, and it is no step of Cinder's.
                .flatMap(receiver -> VolumeTable.find(
                                row -> row.cast().equals(method) && row.isOfCompute() == receiver.isCompute())
                        .flatMap(row -> row.isOfCompute() ? toCompute(row, receiver) : toCinder(row, receiver)));
    }

    private Optional<Event> toCompute(VolumeTable.Row row, ServiceId receiver) {
        JsonNode args = message.path("args");
        JsonNode mapping = args.has("bdm") ? Fields.data(args.get("bdm")) : args;
        JsonNode server = Fields.data(args.path("instance"));
        var details = new TreeMap<String, String>();
        put(details, "server_id", Fields.word(server, "uuid"));
        put(details, "project_id", Fields.word(server, "project_id"));
        put(details, "attachment_id", Fields.word(mapping, "attachment_id"));
        return step(row, Fields.word(mapping, "volume_id"), null, Kind.CAST, row.cast(), receiver, details);
    }

    private Optional<Event> toCinder(VolumeTable.Row row, ServiceId receiver) {
        JsonNode args = message.path("args");
        boolean snapshot = row.subjectType() == Subject.Type.VOLUME_SNAPSHOT;
        JsonNode object = data(args.path(snapshot ? "snapshot" : "volume"));
        // Unmanaging goes by a delete's cast, and Cinder's own temporary volumes come and go without a word.
        if (args.path("unmanage_only").asBoolean() || !object.path("use_quota").asBoolean(true)) {
            return Optional.empty();
        }
        var details = new TreeMap<String, String>();
        put(details, "project_id", Fields.word(object, "project_id"));
        put(details, "volume_id", Fields.word(object, "volume_id"));
        if (row.operation() == Operation.CREATE_VOLUME) {
            put(
                    details,
                    "source_id",
                    Fields.word(
                            data(args.path("request_spec")), "source_volid", "snapshot_id", "image_id", "backup_id"));
            put(details, "source_id", Fields.word(object, "source_volid", "snapshot_id"));
        }
        if (args.path("cascade").asBoolean()) {
            details.put("cascade", "true");
        }
        if (args.path("new_size").asInt() > 0) {
            details.put("new_size", String.valueOf(args.path("new_size").asInt()));
        }
        return step(
                row,
                Fields.word(object, "id"),
                object.path("display_name").textValue(),
                Kind.CAST,
                row.cast(),
                receiver,
                details);
    }

    private Optional<Event> notification() {
        String type = message.path("event_type").asText();
        JsonNode payload = Fields.data(message.path("payload"));
        return VolumeTable.find(row -> row.starts().contains(type) || row.ends().contains(type))
                .flatMap(row -> {
                    Kind kind = row.starts().contains(type) ? Kind.BEGUN : Kind.ENDED;
                    String id = Fields.word(
                            payload, row.subjectType() == Subject.Type.VOLUME ? "volume_id" : "snapshot_id");
                    var details = new TreeMap<String, String>();
                    put(details, "project_id", Fields.word(payload, "tenant_id"));
                    if (row.isOfCompute()) {
                        put(details, "server_id", Fields.word(payload, "uuid", "instance_id"));
                        String host = Fields.word(payload, "host");
                        return step(row, id, null, kind, type, host == null ? null : ServiceId.compute(host), details);
                    }
                    return step(
                            row, id, payload.path("display_name").textValue(), kind, type, publisher(type), details);
                });
    }

    /** From such as {@code volume.host@backend#pool}. */
    private @Nullable ServiceId publisher(String type) {
        String publisher = message.path("publisher_id").asText();
        String place =
                Fields.place(publisher.substring(publisher.indexOf('.') + 1).replaceFirst("#.*", ""));
        return place == null || type.startsWith("scheduler.") ? null : ServiceId.volume(place);
    }

    private Optional<Event> step(
            VolumeTable.Row row,
            @Nullable String id,
            @Nullable String name,
            Kind kind,
            String step,
            @Nullable ServiceId owner,
            Map<String, String> details) {
        if (id == null) {
            return Optional.empty();
        }
        if (kind == Kind.CAST) {
            put(details, "asked_by", Fields.word(message, "_context_project_id"));
        }
        return Optional.of(new Event.VolumeStep(
                at,
                row.operation(),
                new Subject(
                        row.subjectType(), id, name == null || name.isBlank() ? id : Words.shorten(name, LONGEST_NAME)),
                Fields.requestId(message),
                kind,
                kind == Kind.CAST ? Evidence.Source.CAST : Evidence.Source.NOTIFICATION,
                step,
                owner,
                null,
                details));
    }

    private static JsonNode data(JsonNode object) {
        return object.has("versioned_object.data") ? object.get("versioned_object.data") : object;
    }

    private static void put(Map<String, String> details, String name, @Nullable String value) {
        if (value != null) {
            details.put(name, value);
        }
    }
}
