package org.tiercel.core.cloud;

import java.time.Instant;

/** A port in Neutron. Its device and owner are empty where it has none. */
public record Port(
        String id,
        String name,
        String projectId,
        String deviceId,
        String deviceOwner,
        long revision,
        Instant createdAt,
        Instant updatedAt) {}
