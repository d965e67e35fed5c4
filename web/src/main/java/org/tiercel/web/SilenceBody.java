package org.tiercel.web;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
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
        var body = JsonBody.read(bytes, "a silence", FIELDS, EXAMPLE);
        String reason = body.text("reason").orElse("");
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

    private static Duration length(JsonBody body) {
        if (body.fields().hasNonNull("for") && body.fields().hasNonNull("duration")) {
            throw bad("for and duration mean the same; give one");
        }
        String field = body.fields().hasNonNull("duration") ? "duration" : "for";
        String text = body.fields().path(field).isNumber()
                ? body.fields().path(field).asText()
                : body.text(field).orElseThrow(() -> bad("for is missing, as in " + EXAMPLE));
        try {
            return Durations.parse(text, LONGEST);
        } catch (BadInput e) {
            throw bad(field + " is " + ApiError.quote(text) + ", but " + e.getMessage());
        }
    }

    private static Optional<String> name(JsonBody body, String field) {
        Optional<String> name = body.text(field);
        if (name.isPresent() && !NAME.matcher(name.get()).matches()) {
            throw bad("%s is %s, and must be one name of up to 255 characters, with no space, comma, colon or wildcard"
                    .formatted(field, ApiError.quote(name.get())));
        }
        return name;
    }

    private static ApiError bad(String message) {
        return new ApiError(400, message);
    }
}
