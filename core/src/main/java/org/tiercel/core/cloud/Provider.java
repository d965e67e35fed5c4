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
        @Nullable String host) {
    /** For a compute's provider that is named after its host. */
    public Provider(String id, String name, String rootId, long generation) {
        this(id, name, rootId, generation, id.equals(rootId) ? name : null);
    }
}
