package org.tiercel.stacks.template;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;

/**
 * A piece of software on a server.
 *
 * @param needs each value, and how many of its providers to wait for; {@link #ALL} for all
 * @param secrets those of its values that no message may repeat
 * @param env more variables for its script
 */
public record Component(
        String name,
        Map<String, Integer> needs,
        List<String> provides,
        List<String> secrets,
        JsonNode start,
        JsonNode env,
        long timeoutSeconds) {
    public static final int ALL = 0;
}
