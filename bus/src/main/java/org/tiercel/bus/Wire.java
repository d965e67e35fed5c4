package org.tiercel.bus;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;

/** The stored form of a record, in a topic, a state store or a znode: {@code {"format": 1, "value": …}}. */
public record Wire<T>(Class<T> type) {
    /** Raise it for a change that an older reader would misread, and keep reading every earlier one. */
    public static final int FORMAT = 1;

    private static final byte[] USUAL_START = ("{\"format\":" + FORMAT + ",\"value\":").getBytes(UTF_8);

    public byte[] write(T value) {
        var bytes = new ByteArrayOutputStream();
        try (var out = Json.MAPPER.createGenerator(bytes)) {
            out.writeStartObject();
            out.writeNumberField("format", FORMAT);
            out.writeObjectField("value", value);
            out.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public T read(byte[] bytes) {
        try {
            if (Arrays.mismatch(bytes, USUAL_START) == USUAL_START.length && bytes[bytes.length - 1] == '}') {
                // Straight from the bytes, with no tree between.
                T value = Json.MAPPER.readValue(bytes, USUAL_START.length, bytes.length - USUAL_START.length - 1, type);
                if (value != null) {
                    return value;
                }
            }
            JsonNode envelope = Json.MAPPER.readTree(bytes);
            int format = envelope.path("format").asInt();
            if (format != FORMAT) {
                throw new SerializationException("a stored %s has format %d, and this release reads format %d"
                        .formatted(type.getSimpleName(), format, FORMAT));
            }
            if (!envelope.hasNonNull("value")) {
                throw new IOException("it has no value");
            }
            return Json.MAPPER.treeToValue(envelope.get("value"), type);
        } catch (IOException e) {
            throw new SerializationException("a stored " + type.getSimpleName() + " is damaged", e);
        }
    }

    /** Passes null, which is Kafka's tombstone, through in both directions. */
    public Serde<T> serde() {
        return Serdes.serdeFrom(
                (topic, value) -> value == null ? null : write(value),
                (topic, bytes) -> bytes == null ? null : read(bytes));
    }
}
