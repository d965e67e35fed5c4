package org.tiercel.core.cloud;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one consumer holds on one provider, as amounts by resource class. */
public record Allocation(
        String consumerId,
        String providerId,
        Map<String, Long> resources,
        @Nullable Long consumerGeneration,
        @Nullable String projectId,
        @Nullable String userId,
        @Nullable String consumerType) {
    /** For a consumer that has not said of what type it is. */
    public Allocation(
            String consumerId,
            String providerId,
            Map<String, Long> resources,
            @Nullable Long consumerGeneration,
            @Nullable String projectId,
            @Nullable String userId) {
        this(consumerId, providerId, resources, consumerGeneration, projectId, userId, null);
    }
}
