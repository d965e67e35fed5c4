package org.tiercel.core.repair;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The operator's part in the repairs of services and hosts.
 *
 * @param wedgedFor how long a service must have been wedged before it is restarted
 * @param restarts how many automatic restarts one layer may have within {@code restartWindow}
 * @param backOff the least time from a layer's first restart to its second; it doubles for each further one
 * @param sharedStorage globs of the hosts whose servers' disks outlive them
 * @param evacuations how many may be under way at once
 * @param fences by host
 */
public record Recovery(
        Duration wedgedFor,
        int restarts,
        Duration restartWindow,
        Duration backOff,
        List<String> sharedStorage,
        int evacuations,
        Map<String, FenceDevice> fences) {
    public static final Recovery DEFAULT = new Recovery(
            Duration.ofSeconds(60), 3, Duration.ofHours(1), Duration.ofSeconds(10), List.of(), 8, Map.of());

    public boolean hasSharedStorage(String host) {
        return sharedStorage.stream().anyMatch(glob -> matches(glob, host));
    }

    /** Only {@code *} and {@code ?} are wildcards. */
    public static boolean matches(String glob, String host) {
        return host.matches(glob.codePoints()
                .mapToObj(point -> point == '*' ? ".*" : point == '?' ? "." : Pattern.quote(Character.toString(point)))
                .collect(Collectors.joining()));
    }
}
