package org.tiercel.drill.trial;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.tiercel.bus.Json;

/** The JSON of OpenStack's calls. */
final class Bodies {
    private Bodies() {}

    /** @param fields each name, and then its value */
    static ObjectNode action(String name, String... fields) {
        ObjectNode body = Json.MAPPER.createObjectNode();
        if (fields.length == 0) {
            return body.putNull(name);
        }
        ObjectNode inside = body.putObject(name);
        for (int at = 0; at < fields.length; at += 2) {
            inside.put(fields[at], fields[at + 1]);
        }
        return body;
    }
}
