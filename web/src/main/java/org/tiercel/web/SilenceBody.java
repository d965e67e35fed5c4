package org.tiercel.web;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.tiercel.bus.Json;
import org.tiercel.core.BadInput;
import org.tiercel.core.Durations;
import org.tiercel.core.Layer;

/**
 * A request for a silence. A misspelt field is refused: without its {@code layer}, it would silence the whole host.
 *
 * @param layer null for the whole host
 */
record SilenceBody(String host, @Nullable String layer, Duration length, String reason) {
    private static final List<String> FIELDS = List.of("host", "layer", "for", "duration", "reason");
    private static final String EXAMPLE = "{\"host\": \"compute-1\", \"for\": \"1h\"}";
    private static final Pattern NAME = Pattern.compile("[^\\p{C}\\p{Z}:*?,]{1,255}");
    private static final int LONGEST_REASON = 200;
    private static final Duration LONGEST = Duration.ofDays(30);

    static SilenceBody read(byte[] bytes) {
        JsonNode body = object(bytes);
        body.fieldNames().forEachRemaining(field -> {
            if (!FIELDS.contains(field)) {
                throw bad(
                        ApiError.quote(field) + " is not a field of a silence, which has " + String.join(", ", FIELDS));
            }
        });
        String reason = text(body, "reason").orElse("");
        if (reason.length() > LONGEST_REASON) {
            throw bad("reason is longer than " + LONGEST_REASON + " characters");
        }
        return new SilenceBody(
                name(body, "host").orElseThrow(() -> bad("host is missing, as in " + EXAMPLE)),
                // The layer that is the host itself takes all the others with it.
                name(body, "layer").filter(layer -> !layer.equals(Layer.HOST)).orElse(null),
                length(body),
                reason);
    }

    private static JsonNode object(byte[] bytes) {
        String rule = "the body must be one JSON object, as in " + EXAMPLE;
        try {
            JsonNode body = Json.MAPPER
                    .reader()
                    .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(bytes);
            if (!body.isObject()) {
                throw bad(rule);
            }
            return body;
        } catch (IOException e) {
            var place = e instanceof JacksonException json ? json.getLocation() : null;
            throw bad(
                    place == null
                            ? rule
                            : "%s, with each field once; see line %d, column %d"
                                    .formatted(rule, place.getLineNr(), place.getColumnNr()));
        }
    }

    private static Duration length(JsonNode body) {
        if (body.hasNonNull("for") && body.hasNonNull("duration")) {
            throw bad("for and duration mean the same; give one");
        }
        String field = body.hasNonNull("duration") ? "duration" : "for";
        String text = body.path(field).isNumber()
                ? body.path(field).asText()
                : text(body, field).orElseThrow(() -> bad("for is missing, as in " + EXAMPLE));
        try {
            return Durations.parse(text, LONGEST);
        } catch (BadInput e) {
            throw bad(field + " is " + ApiError.quote(text) + ", but " + e.getMessage());
        }
    }

    private static Optional<String> name(JsonNode body, String field) {
        Optional<String> name = text(body, field);
        if (name.isPresent() && !NAME.matcher(name.get()).matches()) {
            throw bad("%s is %s, and must be one name of up to 255 characters, with no space, comma, colon or wildcard"
                    .formatted(field, ApiError.quote(name.get())));
        }
        return name;
    }

    private static Optional<String> text(JsonNode body, String field) {
        if (!body.hasNonNull(field)) {
            return Optional.empty();
        }
        if (!body.get(field).isTextual()) {
            throw bad(field + " must be a string");
        }
        return Optional.of(body.get(field).asText().strip());
    }

    private static ApiError bad(String message) {
        return new ApiError(400, message);
    }
}
