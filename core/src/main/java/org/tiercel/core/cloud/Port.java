package org.tiercel.core.cloud;

import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;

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
    private static final Pattern NOVAS = Pattern.compile("compute:(?!(kuryr|zun|container|probe)$).*");
    private static final Pattern ID = Pattern.compile("\\w[\\w-]*");

    /** The server that it names. Containers' ports have owners that begin as Nova's do. */
    public Optional<String> server() {
        boolean novas =
                NOVAS.matcher(deviceOwner).matches() && ID.matcher(deviceId).matches();
        return novas ? Optional.of(deviceId) : Optional.empty();
    }
}
