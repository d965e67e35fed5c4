package org.tiercel.core.cloud;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A volume as Cinder's API shows it to an administrator.
 *
 * @param host as {@code host@backend#pool}; null until it has been scheduled
 * @param size in GiB
 * @param updatedAt by Tiercel's clock
 */
public record Volume(
        String id,
        String name,
        String projectId,
        String status,
        @Nullable String host,
        int size,
        Instant updatedAt) {}
