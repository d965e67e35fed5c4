package org.tiercel.openstack;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.Port;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.Volume;

/** Has the rows of one survey share what they repeat: states, hosts, projects, sizes and each other's ids. */
final class Sharing {
    private final Map<Object, Object> known = new HashMap<>();

    /** @param value immutable */
    @SuppressWarnings("unchecked") // What is equal to it is of its type.
    <T> T one(T value) {
        return (T) known.computeIfAbsent(value, first -> first);
    }

    List<String> all(List<String> values) {
        return List.of(values.stream().map(this::one).toArray(String[]::new));
    }

    Server server(Server row) {
        return new Server(
                one(row.id()),
                row.name(),
                one(row.projectId()),
                one(row.status()),
                one(row.vmState()),
                row.taskState(),
                row.power(),
                ifAny(row.host()),
                row.locked(),
                row.createdAt());
    }

    Port port(Port row) {
        return new Port(
                row.id(),
                row.name(),
                one(row.projectId()),
                one(row.deviceId()),
                one(row.deviceOwner()),
                row.revision(),
                row.createdAt(),
                row.updatedAt());
    }

    Volume volume(Volume row) {
        return new Volume(
                one(row.id()),
                row.name(),
                one(row.projectId()),
                one(row.status()),
                ifAny(row.host()),
                row.size(),
                row.updatedAt());
    }

    Attachment attachment(Attachment row) {
        return new Attachment(
                row.id(),
                one(row.volumeId()),
                ifAny(row.serverId()),
                one(row.status()),
                row.attachedAt(),
                ifAny(row.host()));
    }

    private @Nullable String ifAny(@Nullable String text) {
        return text == null ? null : one(text);
    }
}
