package org.tiercel.simulator.api;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.tiercel.simulator.base.Templates;

record Answer(int status, @Nullable JsonNode body, Map<String, String> headers) {
    static Answer empty(int status) {
        return new Answer(status, null, Map.of());
    }

    static Answer of(int status, JsonNode body) {
        return new Answer(status, body, Map.of());
    }

    /** With a body of one field, as most are. */
    static Answer of(int status, String field, JsonNode value) {
        return of(status, Templates.object().set(field, value));
    }
}
