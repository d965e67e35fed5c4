package org.tiercel.bus;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializable;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import java.io.IOException;
import java.util.Arrays;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;

/** The stored form of a record, in a topic, a state store or a znode: {@code {"format": 1, "value": …}}. */
public record Wire<T>(Class<T> type) {
    /** Raise it for a change that an older reader would misread, and keep reading every earlier one. */
    public static final int FORMAT = 1;

    private static final byte[] USUAL_START = ("{\"format\":" + FORMAT + ",\"value\":").getBytes(UTF_8);

    private static final byte[] END = {'}'};
    private static final Beats BEATS = new Beats();

    private static final ClassValue<ObjectReader> READERS = new ClassValue<>() {
        @Override
        protected ObjectReader computeValue(Class<?> type) {
            return Json.MAPPER.readerFor(type);
        }
    };

    /** It is written as its value would be on its own. */
    private record Envelope(int format, Object value) implements JsonSerializable {
        @Override
        public void serialize(JsonGenerator out, SerializerProvider serializers) throws IOException {
            out.writeStartObject();
            out.writeNumberField("format", format);
            serializers.defaultSerializeField("value", value, out);
            out.writeEndObject();
        }

        @Override
        public void serializeWithType(JsonGenerator out, SerializerProvider serializers, TypeSerializer unused)
                throws IOException {
            serialize(out, serializers);
        }
    }

    public byte[] write(T value) {
        byte[] beat = BEATS.write(USUAL_START, value, END);
        return beat != null ? beat : Json.bytes(new Envelope(FORMAT, value));
    }

    public T read(byte[] bytes) {
        try {
            if (Arrays.mismatch(bytes, USUAL_START) == USUAL_START.length && bytes[bytes.length - 1] == '}') {
                Object beat = BEATS.read(type, bytes, USUAL_START.length, bytes.length - 1);
                if (beat != null) {
                    return type.cast(beat);
                }
                // Straight from the bytes, with no tree between.
                T value = READERS.get(type).readValue(bytes, USUAL_START.length, bytes.length - USUAL_START.length - 1);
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
