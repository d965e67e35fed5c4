package org.tiercel.core;

import java.time.Instant;
import java.util.List;

/**
 * One running Tiercel, of those that share a Kafka and a ZooKeeper.
 *
 * @param node its name, which stays with its data folder
 * @param epoch of the lease while it leads, and otherwise 0
 * @param detecting whether the detectors run on it just now
 * @param waitingFor what holds up its own part of the work
 */
public record Member(
        String node,
        String host,
        List<Role> roles,
        String version,
        Instant startedAt,
        long epoch,
        boolean detecting,
        List<String> waitingFor) {
    public enum Role {
        /** Answers the API, as every member does. */
        API,
        /** Runs the detectors, or keeps a copy of their state. */
        DETECT,
        /** May hold the lease, and then watches the cloud, repairs it and sends the alerts. */
        LEAD
    }
}
