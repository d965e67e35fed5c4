package org.tiercel.core.cloud;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Cinder's record that a volume is attached, or reserved. It leaves out the connection's secrets. */
public record Attachment(
        String id,
        String volumeId,
        @Nullable String serverId,
        String status,
        @Nullable Instant attachedAt,
        @Nullable String host) {
    /** For one that does not say to which host the volume is connected. */
    public Attachment(
            String id, String volumeId, @Nullable String serverId, String status, @Nullable Instant attachedAt) {
        this(id, volumeId, serverId, status, attachedAt, null);
    }
}
