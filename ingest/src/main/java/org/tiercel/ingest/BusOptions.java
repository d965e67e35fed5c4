package org.tiercel.ingest;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.tiercel.core.ServiceId;

/**
 * How to listen to a bus.
 *
 * @param sharedTopic whether the notifier's queues belong to someone else, so that Tiercel may only copy
 * @param pingsPerSecond for each bus
 */
public record BusOptions(
        String exchange,
        String topic,
        boolean sharedTopic,
        boolean listenOnly,
        Duration pingEvery,
        int pingsPerSecond,
        String cinderExchange) {
    /** Gets a copy of each cast and call to a conductor, a scheduler or a compute. */
    public static final String TAP_QUEUE = "tiercel.tap";

    public static final String REPLY_QUEUE = "tiercel.replies";

    /** The queues that the notifiers declare, one for each priority, when they first send to it. */
    public List<String> notificationQueues() {
        return Stream.of("info", "error", "warn", "critical", "audit", "debug", "sample")
                .map(priority -> topic + "." + priority)
                .toList();
    }

    /** Those whose notifications become events. The others are only kept empty. */
    List<String> eventQueues() {
        return List.of(topic + ".info", topic + ".error");
    }

    List<String> tapKeys() {
        var keys = new ArrayList<>(List.of("conductor", "scheduler", "compute.#"));
        if (sharedTopic) {
            keys.add(topic + ".*");
        }
        return keys;
    }

    List<String> cinderKeys() {
        var keys = new ArrayList<>(List.of(ServiceId.VOLUME_SCHEDULER, ServiceId.VOLUME + ".#"));
        if (sharedTopic) {
            keys.add(topic + ".*");
        }
        return keys;
    }
}
