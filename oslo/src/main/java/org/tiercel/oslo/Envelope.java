package org.tiercel.oslo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;

/** oslo.messaging's wire form: {@code {"oslo.version": "2.0", "oslo.message": "<JSON in a string>"}}. */
public final class Envelope {
    public static final int MAX_BYTES = 4 << 20;
    private static final int MAX_DEPTH = 100;
    private static final String MESSAGE = "oslo.message";

    // Python writes NaN and Infinity.
    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .build())
                    .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    /** A body that cannot be read. The message describes it and quotes none of it, since it may hold secrets. */
    public static final class Unreadable extends Exception {
        private static final long serialVersionUID = 1L;

        private final boolean oversized;

        private Unreadable(String description, boolean oversized) {
            super(description);
            this.oversized = oversized;
        }

        public boolean isOversized() {
            return oversized;
        }
    }

    private Envelope() {}

    /** One JSON object, within the limits. */
    public static JsonNode parse(byte[] bytes) throws Unreadable {
        if (bytes.length > MAX_BYTES) {
            throw new Unreadable("is larger than the limit of %d MiB".formatted(MAX_BYTES >> 20), true);
        }
        try {
            return object(JSON.readTree(bytes));
        } catch (StreamConstraintsException e) {
            throw new Unreadable(
                    "is nested deeper than %d levels, or has an overlong name or number".formatted(MAX_DEPTH), true);
        } catch (JsonProcessingException e) {
            var location = e.getLocation();
            String where =
                    location == null ? "" : " (at byte %d of %d)".formatted(location.getByteOffset(), bytes.length);
            throw new Unreadable("is not JSON" + where, false);
        } catch (IOException e) {
            throw new Unreadable("is not text in UTF-8", false);
        }
    }

    /** The message inside a body, which may have no envelope, or be JSON in a string. */
    public static JsonNode open(JsonNode body) throws Unreadable {
        JsonNode outer = unquoted(body);
        try {
            return outer.has(MESSAGE) ? unquoted(outer.get(MESSAGE)) : outer;
        } catch (Unreadable e) {
            throw new Unreadable("has an " + MESSAGE + " that " + e.getMessage(), e.isOversized());
        }
    }

    private static JsonNode unquoted(JsonNode node) throws Unreadable {
        return node.isTextual() ? parse(node.textValue().getBytes(UTF_8)) : object(node);
    }

    private static JsonNode object(JsonNode node) throws Unreadable {
        if (!node.isObject()) {
            throw new Unreadable("is not a JSON object", false);
        }
        return node;
    }

    /** The value whose JSON is in a JSON string. */
    static JsonNode valueIn(String quoted) throws IOException {
        return JSON.readTree(JSON.readTree(quoted).asText());
    }

    static ObjectNode newMessage() {
        return JSON.createObjectNode();
    }

    static byte[] seal(JsonNode message) {
        return JSON.createObjectNode()
                .put("oslo.version", "2.0")
                .put(MESSAGE, message.toString())
                .toString()
                .getBytes(UTF_8);
    }
}
