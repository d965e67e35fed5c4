package org.tiercel.core.cloud;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A floating IP in Neutron. Its port is null while it is not associated. */
public record FloatingIp(
        String id,
        String address,
        String projectId,
        @Nullable String portId,
        long revision,
        Instant updatedAt) {}
