package org.tiercel.core.repair;

import java.time.Duration;
import java.util.Map;

/**
 * How to cut one host's power.
 *
 * @param agent a standard fence agent: a name to look for on PATH and in /usr/sbin, or a path
 * @param options for its standard input; they may hold a password
 * @param timeout for one call of the agent
 */
public record FenceDevice(String agent, Map<String, String> options, Duration timeout) {
    @Override
    public String toString() {
        return "FenceDevice[" + agent + "]";
    }
}
