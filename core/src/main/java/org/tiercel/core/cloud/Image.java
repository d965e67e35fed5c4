package org.tiercel.core.cloud;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An image in Glance. It names a server only where Nova made it from one. */
public record Image(
        String id,
        String name,
        String projectId,
        String status,
        @Nullable String serverId,
        Instant updatedAt,
        Instant createdAt) {
    /** For one that has not changed since it was made. */
    public Image(
            String id, String name, String projectId, String status, @Nullable String serverId, Instant updatedAt) {
        this(id, name, projectId, status, serverId, updatedAt, updatedAt);
    }
}
