package org.tiercel.web;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.tiercel.bus.Json;

/** A request's body: one object, with known fields, each once. */
record JsonBody(JsonNode fields) {
    /** @param noun what the body is, such as {@code a silence} */
    static JsonBody read(byte[] bytes, String noun, List<String> known, String example) {
        JsonNode body = object(bytes, "the body must be one JSON object, as in " + example);
        body.fieldNames().forEachRemaining(field -> {
            if (!known.contains(field)) {
                throw new ApiError(
                        400,
                        "%s is not a field of %s, which has %s"
                                .formatted(ApiError.quote(field), noun, String.join(", ", known)));
            }
        });
        return new JsonBody(body);
    }

    private static JsonNode object(byte[] bytes, String rule) {
        try {
            JsonNode body = Json.MAPPER
                    .reader()
                    .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(bytes);
            if (!body.isObject()) {
                throw new ApiError(400, rule);
            }
            return body;
        } catch (IOException e) {
            var place = e instanceof JacksonException json ? json.getLocation() : null;
            throw new ApiError(
                    400,
                    place == null
                            ? rule
                            : "%s, with each field once; see line %d, column %d"
                                    .formatted(rule, place.getLineNr(), place.getColumnNr()));
        }
    }

    Optional<String> text(String field) {
        return verbatim(field).map(String::strip);
    }

    Optional<String> verbatim(String field) {
        if (!fields.hasNonNull(field)) {
            return Optional.empty();
        }
        if (!fields.get(field).isTextual()) {
            throw new ApiError(400, field + " must be a string");
        }
        return Optional.of(fields.get(field).asText());
    }
}
