package org.tiercel.rules;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import org.tiercel.core.Operation;

/**
 * The operator's part in detection.
 *
 * @param slowAfter how long a compute may work on one step of each operation
 * @param buildSlots the least {@code max_concurrent_builds} of any compute
 * @param massRequests so many stuck requests in a short time are one failure
 * @param massServices so many failed services in a short time are one failure
 * @param maxIntentAge older requests get no automatic repair, and finding many of them is no sign of a new failure
 */
public record Limits(
        Map<Operation, Duration> slowAfter,
        int buildSlots,
        int massRequests,
        int massServices,
        Duration maxIntentAge,
        Learning learning) {
    public static final Limits DEFAULT = new Limits(usualDeadlines(), 1, 20, 5, Duration.ofMinutes(15));

    public Limits(
            Map<Operation, Duration> slowAfter,
            int buildSlots,
            int massRequests,
            int massServices,
            Duration maxIntentAge) {
        this(slowAfter, buildSlots, massRequests, massServices, maxIntentAge, Learning.DEFAULT);
    }

    private static Map<Operation, Duration> usualDeadlines() {
        var deadlines = new EnumMap<Operation, Duration>(Operation.class);
        for (Operation operation : Operation.values()) {
            deadlines.put(
                    operation,
                    Duration.ofMinutes(
                            switch (operation) {
                                case STOP -> 3;
                                case CREATE, SUSPEND, RESUME, RESCUE, REBUILD, EVACUATE, REVERT_RESIZE -> 10;
                                // These copy a whole disk.
                                case SNAPSHOT,
                                        BACKUP,
                                        SHELVE,
                                        UNSHELVE,
                                        RESIZE,
                                        MIGRATE,
                                        LIVE_MIGRATE,
                                        CREATE_VOLUME,
                                        DELETE_VOLUME -> 60;
                                default -> 5;
                            }));
        }
        return Collections.unmodifiableMap(deadlines);
    }

    public Duration slowAfter(Operation operation) {
        return requireNonNull(slowAfter.get(operation));
    }

    /** After so long with no news, every deadline has passed and every finding has opened. */
    public Duration longestWait() {
        Duration longest = Collections.max(slowAfter.values());
        return longest.plus(Patience.SCHEDULING);
    }
}
