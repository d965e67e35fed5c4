package org.tiercel.core.cloud;

import org.jspecify.annotations.Nullable;

/**
 * A resource provider in Placement. A nested one has the id of another as its root.
 *
 * @param host the compute whose hypervisor its root is; null for one that is shared, or is not Nova's
 */
public record Provider(
        String id,
        String name,
        String rootId,
        long generation,
        @Nullable String host) {}
