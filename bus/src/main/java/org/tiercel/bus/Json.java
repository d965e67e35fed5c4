package org.tiercel.bus;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.EnumNamingStrategies;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Locale;
import java.util.stream.Stream;
import org.tiercel.core.Command;
import org.tiercel.core.Event;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Order;
import org.tiercel.core.spy.Report;

/**
 * Tiercel's one spelling of its records in JSON, for topics, the journal, the HTTP API and webhooks: fields in
 * snake_case, constants in kebab-case, times in ISO 8601 with milliseconds, exact decimals as strings. A reader skips fields that it does not
 * know.
 */
public final class Json {

    public static final ObjectMapper MAPPER = build();

    private Json() {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "is")
    private interface Tagged {}

    private static ObjectMapper build() {
        var times = new SimpleModule()
                .addSerializer(Instant.class, new JsonSerializer<>() {
                    @Override
                    public void serialize(Instant value, JsonGenerator out, SerializerProvider unused)
                            throws IOException {
                        out.writeString(Times.write(value));
                    }
                })
                .addDeserializer(Instant.class, new JsonDeserializer<>() {
                    @Override
                    public Instant deserialize(JsonParser in, DeserializationContext unused) throws IOException {
                        return Times.read(in.getText());
                    }
                });
        var decimals = new SimpleModule("decimals").addSerializer(BigDecimal.class, new JsonSerializer<>() {
            @Override
            public void serialize(BigDecimal value, JsonGenerator out, SerializerProvider unused) throws IOException {
                out.writeString(value.toPlainString());
            }
        });
        var mapper = JsonMapper.builder()
                .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .enumNamingStrategy(EnumNamingStrategies.KEBAB_CASE)
                .visibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .addMixIn(Event.class, Tagged.class)
                .addMixIn(Command.class, Tagged.class)
                .addMixIn(Report.class, Tagged.class)
                .addMixIn(Happening.class, Tagged.class)
                .addMixIn(Order.Task.class, Tagged.class)
                .addModule(times)
                .addModule(decimals)
                .build();
        Stream.of(Event.class, Command.class, Report.class, Happening.class, Order.Task.class)
                .forEach(type -> registerCases(mapper, type));
        return mapper;
    }

    private static void registerCases(ObjectMapper mapper, Class<?> sealed) {
        for (Class<?> type : sealed.getPermittedSubclasses()) {
            if (type.isSealed()) {
                registerCases(mapper, type);
            } else {
                mapper.registerSubtypes(new NamedType(type, type.getSimpleName().toLowerCase(Locale.ROOT)));
            }
        }
    }

    public static byte[] bytes(Object value) {
        try {
            return MAPPER.writeValueAsBytes(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
