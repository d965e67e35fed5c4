package org.tiercel.core.repair;

import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * How to cut one host's power.
 *
 * @param agent a standard fence agent: a name to look for on PATH and in /usr/sbin, or a path
 * @param options for its standard input; they may hold a password
 * @param timeout for one call of the agent
 */
public record FenceDevice(String agent, Map<String, String> options, Duration timeout) {
    private static final Set<String> NO = Set.of("0", "no", "off", "false");

    /** Why no agent may be given this option, in words that do not hold its value. */
    public static Optional<String> objectionTo(String name, String value) {
        String objection = switch (name.toLowerCase(Locale.ROOT).replace('-', '_')) {
            case "action", "option", "operation" -> "Tiercel itself tells the agent what to do";
            case "help", "version" -> "the agent would only print a text";
            case "missing_as_off" -> "a device that cannot be found would pass for a host without power";
            case "delay" ->
                value.strip().equals("0") ? "" : "the power would be cut long after the last look at the host";
            case "ssl_insecure" ->
                NO.contains(value.strip().toLowerCase(Locale.ROOT))
                        ? "an agent stops checking certificates whatever its value is"
                        : "";
            case "method" ->
                value.toLowerCase(Locale.ROOT).contains("cycle") ? "a power cycle does not leave the host off" : "";
            default -> "";
        };
        return objection.isEmpty() ? Optional.empty() : Optional.of(objection);
    }

    @Override
    public String toString() {
        return "FenceDevice[" + agent + "]";
    }
}
