package org.tiercel.bus.spy;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.tiercel.bus.Kafka;

/**
 * All that a spy needs to reach Tiercel.
 *
 * @param certificate the broker's, in PEM; null for a broker that takes no TLS and no login
 */
public record Pass(HostKey key, Kafka kafka, @Nullable String certificate) {
    /** What the spy's producer and consumer start from. */
    public Map<String, Object> clientConfig() {
        return kafka.clientConfig();
    }
}
