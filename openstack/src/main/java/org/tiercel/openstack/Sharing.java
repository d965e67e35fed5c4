package org.tiercel.openstack;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.cloud.Server;

/** Has the servers of one survey share what they repeat: states, hosts and projects. */
final class Sharing {
    private final Map<Object, Object> known = new HashMap<>();

    /** @param value immutable */
    @SuppressWarnings("unchecked") // What is equal to it is of its type.
    <T> T one(T value) {
        return (T) known.computeIfAbsent(value, first -> first);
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
                row.createdAt(),
                row.mayHaveTpm());
    }

    private @Nullable String ifAny(@Nullable String text) {
        return text == null ? null : one(text);
    }
}
