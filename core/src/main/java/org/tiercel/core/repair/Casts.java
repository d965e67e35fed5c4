package org.tiercel.core.repair;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.ServiceId;
import org.tiercel.core.cloud.CloudException;

/** The casts that are kept for redelivery. Their bodies hold secrets, so only what is said of them comes out. */
public interface Casts {
    /** Keeps nothing. */
    Casts NONE = new Casts() {
        @Override
        public Optional<Kept> latest(String serverId) {
            return Optional.empty();
        }

        @Override
        public Optional<String> objection(Kept cast) {
            return Optional.of(GONE);
        }

        @Override
        public void publish(Kept cast) throws CloudException {
            throw new CloudException(CloudException.Outcome.REFUSED, GONE);
        }
    };

    String GONE = "its cast is no longer kept: it was received or is too old, or its receiver or Tiercel has restarted";

    /**
     * @param servers more than one for a batch boot
     * @param taskState the server's when the cast was sent
     */
    record Kept(
            String requestId,
            String method,
            ServiceId receiver,
            List<String> servers,
            @Nullable String taskState) {}

    /** The last cast for the server, if it has shown no receipt, or can run again and its receiver has restarted. */
    Optional<Kept> latest(String serverId);

    /**
     * What the bus or Keystone has against publishing it now. May block for a few seconds.
     *
     * @throws CloudException where that cannot be told just now
     */
    Optional<String> objection(Kept cast) throws CloudException;

    /** Publishes it unchanged, and forgets it. Only an exception of unknown outcome leaves open whether it was sent. */
    void publish(Kept cast) throws CloudException;
}
