package org.tiercel.spot;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.cloud.CloudException;

/** Which computes Nova calls down. It goes on showing their servers as running. Safe for many threads. */
final class Computes {
    private record Listing(Set<String> lost, Instant at) {}

    private final Nova nova;
    private final InstantSource clock;
    private volatile @Nullable Listing last;
    private volatile Instant missedAt = Instant.MIN;

    Computes(Nova nova, InstantSource clock) {
        this.nova = nova;
        this.clock = clock;
    }

    void list() throws CloudException {
        last = new Listing(nova.lostHosts(), clock.instant());
    }

    /** Lists them again if the last list is older. */
    synchronized void renew(Duration age) throws CloudException {
        if (areKnown() && !wereListedWithin(age)) {
            try {
                list();
            } catch (CloudException e) {
                missedAt = clock.instant();
                throw e;
            }
        }
    }

    boolean areKnown() {
        return last != null;
    }

    boolean wereListedWithin(Duration age) {
        Listing listing = last;
        return listing != null && !listing.at().plus(age).isBefore(clock.instant());
    }

    /** Whether an old list could not be renewed since then. */
    boolean wereMissedSince(Instant time) {
        return missedAt.isAfter(time);
    }

    boolean isLost(Listed server) {
        return server.host() != null && requireNonNull(last).lost().contains(server.host());
    }
}
