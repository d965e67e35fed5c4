package org.tiercel.core.cloud;

import java.time.Instant;
import java.util.Optional;

/** A port in Neutron. Its device and owner are empty where it has none. */
public record Port(
        String id,
        String name,
        String projectId,
        String deviceId,
        String deviceOwner,
        long revision,
        Instant createdAt,
        Instant updatedAt) {
    /** The server that it names. Containers' ports have owners that begin as Nova's do. */
    public Optional<String> server() {
        boolean novas =
                deviceOwner.matches("compute:(?!(kuryr|zun|container|probe)$).*") && deviceId.matches("\\w[\\w-]*");
        return novas ? Optional.of(deviceId) : Optional.empty();
    }
}
