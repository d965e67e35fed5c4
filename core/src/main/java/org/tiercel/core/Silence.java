package org.tiercel.core;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Planned maintenance: until its end, nothing is raised or repaired for the host.
 *
 * @param layer null for the whole host
 */
public record Silence(
        String id, String host, @Nullable String layer, String reason, Instant createdAt, Instant endsAt) {
    /** @param otherLayer null for the host itself */
    public boolean covers(String otherHost, @Nullable String otherLayer, Instant now) {
        return now.isBefore(endsAt) && host.equals(otherHost) && (layer == null || layer.equals(otherLayer));
    }
}
