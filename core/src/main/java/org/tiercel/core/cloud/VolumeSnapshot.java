package org.tiercel.core.cloud;

import java.time.Instant;

/** A snapshot of a volume in Cinder. */
public record VolumeSnapshot(
        String id, String name, String projectId, String volumeId, String status, Instant updatedAt) {}
