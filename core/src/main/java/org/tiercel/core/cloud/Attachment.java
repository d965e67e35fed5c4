package org.tiercel.core.cloud;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Cinder's record that a volume is attached, or reserved. It leaves out the connection's secrets. */
public record Attachment(
        String id,
        String volumeId,
        @Nullable String serverId,
        String status,
        @Nullable Instant attachedAt) {}
