package org.tiercel.simulator.base;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.MinimalPrettyPrinter;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * JSON with holes, kept as resources. Those under {@code bus/} are recorded messages, those under {@code api/} real
 * responses. A string that is just {@code ${name}} becomes that value, of any type; <code>${&#64;path}</code> becomes
 * another template. Values are never searched for holes.
 */
public final class Templates {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern HOLE = Pattern.compile("\\$\\{([^}]+)}");
    private static final Map<String, JsonNode> LOADED = new ConcurrentHashMap<>();

    private Templates() {}

    public static ObjectNode object() {
        return JSON.createObjectNode();
    }

    public static ObjectNode fill(String name, ObjectNode values) {
        return (ObjectNode) fill(named(name), values);
    }

    /** A missing node where the bytes are not JSON. */
    public static JsonNode parse(byte[] json) {
        try {
            return JSON.readTree(json);
        } catch (IOException e) {
            return JSON.missingNode();
        }
    }

    /** With Python's spaces, which are a twentieth of a message's size. */
    public static byte[] write(JsonNode json) {
        try {
            return JSON.writer(new PythonSpacing()).writeValueAsBytes(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static JsonNode fill(JsonNode template, ObjectNode values) {
        if (template.isObject()) {
            ObjectNode filled = object();
            template.properties().forEach(field -> filled.set(field.getKey(), fill(field.getValue(), values)));
            return filled;
        }
        if (template.isArray()) {
            ArrayNode filled = JSON.createArrayNode();
            template.forEach(element -> filled.add(fill(element, values)));
            return filled;
        }
        if (!template.isTextual() || !template.asText().contains("${")) {
            return template;
        }
        Matcher holes = HOLE.matcher(template.asText());
        if (holes.matches()) {
            String name = holes.group(1);
            return name.startsWith("@") ? fill(named(name.substring(1)), values) : values.required(name);
        }
        return TextNode.valueOf(holes.replaceAll(
                hole -> Matcher.quoteReplacement(values.required(hole.group(1)).asText())));
    }

    private static JsonNode named(String name) {
        return LOADED.computeIfAbsent(name, Templates::load);
    }

    private static JsonNode load(String name) {
        try (InputStream resource = Templates.class.getResourceAsStream("/org/tiercel/simulator/" + name + ".json")) {
            return JSON.readTree(requireNonNull(resource, name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class PythonSpacing extends MinimalPrettyPrinter {
        private static final long serialVersionUID = 1L;

        @Override
        public void writeObjectFieldValueSeparator(JsonGenerator out) throws IOException {
            out.writeRaw(": ");
        }

        @Override
        public void writeObjectEntrySeparator(JsonGenerator out) throws IOException {
            out.writeRaw(", ");
        }

        @Override
        public void writeArrayValueSeparator(JsonGenerator out) throws IOException {
            out.writeRaw(", ");
        }
    }
}
