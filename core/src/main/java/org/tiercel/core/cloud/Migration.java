package org.tiercel.core.cloud;

import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An entry of {@code os-migrations}, in Nova's spelling.
 *
 * @param type such as {@code live-migration} or {@code evacuation}
 * @param destination null until one has been chosen
 */
public record Migration(
        String id,
        String serverId,
        String type,
        String status,
        @Nullable String source,
        @Nullable String destination,
        @Nullable Instant updatedAt) {
    /** A resize that is {@code finished} only waits for its owner to confirm it. */
    private static final Set<String> AT_REST =
            Set.of("completed", "confirmed", "reverted", "cancelled", "done", "finished", "error", "failed");

    public boolean isUnderWay() {
        return !AT_REST.contains(status);
    }

    public boolean isEvacuation() {
        return type.equals("evacuation");
    }

    public boolean hasFailed() {
        return status.equals("error") || status.equals("failed");
    }
}
