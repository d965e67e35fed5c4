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
        Instant createdAt) {}
