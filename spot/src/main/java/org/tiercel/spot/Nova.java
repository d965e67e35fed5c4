package org.tiercel.spot;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.cloud.CloudException;

/** What the market asks of the cloud. A change is made at most once. */
interface Nova {
    /** @param changedAt by Glance's clock */
    record Image(String status, Instant changedAt) {}

    /** @param since null for all servers, and not only those that have changed */
    void list(@Nullable Instant since, Consumer<Listed> each) throws CloudException;

    /** Those whose compute is down. A server's own {@code host_status} hides that while the compute is disabled. */
    Set<String> lostHosts() throws CloudException;

    /** {@link Listed#deleted} where Nova says that there is no such server. */
    Listed read(String serverId) throws CloudException;

    /** Whether nobody, nor Nova itself, has begun an action on the server after that time. */
    boolean isUntouchedSince(String serverId, Instant time) throws CloudException;

    void setMetadata(String serverId, Map<String, String> items) throws CloudException;

    void removeMetadata(String serverId, String key) throws CloudException;

    /** @return the id of the image, which belongs to the server's project */
    String snapshot(Listed server, String imageName) throws CloudException;

    Optional<String> findSnapshot(Listed server, String imageName) throws CloudException;

    /** Empty where there is no such image. */
    Optional<Image> image(String imageId) throws CloudException;

    void stop(String serverId) throws CloudException;
}
