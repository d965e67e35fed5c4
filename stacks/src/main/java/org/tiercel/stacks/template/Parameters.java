package org.tiercel.stacks.template;

import static java.util.Objects.requireNonNull;
import static org.tiercel.stacks.template.Document.JSON;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.tiercel.core.BadInput;
import org.tiercel.openstack.yaml.YamlTree;

/** Gives each parameter its value, and checks it. No error repeats a value, since any may be a password. */
final class Parameters {
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,18}(\\.\\d{1,18})?");

    final Map<String, JsonNode> values = new HashMap<>();
    final List<String> secrets = new ArrayList<>();
    private final Document document;

    Parameters(Document document, Dialect dialect, Map<String, String> given) throws BadInput {
        this.document = document;
        String section = dialect.key("parameters");
        var declared = document.mapping(document.root().path(section), "/" + section, section);
        for (String name : given.keySet()) {
            if (!declared.containsKey(name)) {
                throw document.problem(
                        "/" + section,
                        "there is no parameter %s. The template has: %s."
                                .formatted(name, declared.isEmpty() ? "none" : String.join(", ", declared.keySet())));
            }
        }
        var missing = declared.keySet().stream()
                .filter(name -> !given.containsKey(name)
                        && !requireNonNull(declared.get(name)).hasNonNull(dialect.key("default")))
                .toList();
        if (!missing.isEmpty()) {
            throw document.problem(
                    "/" + section + "/" + missing.get(0),
                    "give a value with --parameter NAME=VALUE for: " + String.join(", ", missing) + ".");
        }
        for (var entry : declared.entrySet()) {
            String name = entry.getKey();
            String place = "/" + section + "/" + name;
            JsonNode schema = entry.getValue();
            document.expect(
                    schema,
                    place,
                    "a parameter",
                    Kind.words(
                            dialect == Dialect.HOT
                                    ? "type label description default hidden constraints tags"
                                    : "Type Description Default NoEcho AllowedValues AllowedPattern MinLength MaxLength MinValue MaxValue ConstraintDescription"));
            for (JsonNode constraint : Document.list(schema.path("constraints"))) {
                document.expect(
                        constraint,
                        place + "/constraints",
                        "a constraint",
                        Kind.words("length range allowed_values allowed_pattern custom_constraint description"));
            }
            JsonNode raw =
                    given.containsKey(name) ? JSON.textNode(given.get(name)) : schema.get(dialect.key("default"));
            JsonNode value = typed(raw, schema.path(dialect.key("type")).asText(), place, name);
            for (JsonNode constraint :
                    dialect == Dialect.HOT ? Document.list(schema.path("constraints")) : constraintsOf(schema)) {
                Optional<String> broken = broken(constraint, value);
                if (broken.isPresent()) {
                    throw document.problem(
                            place,
                            "the parameter %s must %s. %s"
                                    .formatted(
                                            name,
                                            broken.get(),
                                            constraint.path("description").asText(""))
                                    .strip());
                }
            }
            values.put(name, value);
            if (YamlTree.flag(schema.path(dialect == Dialect.HOT ? "hidden" : "NoEcho")
                            .asText())
                    .orElse(false)) {
                collect(value);
            }
        }
    }

    private void collect(JsonNode secret) {
        if (secret.isContainerNode()) {
            secret.forEach(this::collect);
        } else {
            secrets.add(secret.asText());
        }
    }

    private JsonNode typed(JsonNode raw, String type, String place, String name) throws BadInput {
        String text = raw.asText().strip();
        return switch (type.toLowerCase(Locale.ROOT).replace("_", "")) {
            case "string" -> JSON.textNode(Functions.text(raw));
            case "number" -> {
                if (!NUMBER.matcher(text).matches()) {
                    throw document.problem(place, "the parameter " + name + " must be a number.");
                }
                // Any other stays text, as in the template itself, so that it reads back from storage as it was.
                yield text.matches("-?\\d{1,9}") ? JSON.numberNode(Integer.parseInt(text)) : JSON.textNode(text);
            }
            case "boolean" ->
                JSON.booleanNode(YamlTree.flag(text)
                        .orElseThrow(
                                () -> document.problem(place, "the parameter " + name + " must be true or false.")));
            case "commadelimitedlist" ->
                raw.isArray()
                        ? raw
                        : JSON.arrayNode()
                                .addAll(Stream.of(text.split(",", -1))
                                        .filter(item -> !text.isEmpty())
                                        .map(JSON::textNode)
                                        .toList());
            case "json" -> raw.isContainerNode() ? raw : new Document("the parameter " + name, text).root();
            default ->
                throw document.problem(
                        place,
                        "the type of " + name + " must be string, number, boolean, json or a comma-delimited list.");
        };
    }

    /** CloudFormation's constraints, as HOT has them. */
    private static List<JsonNode> constraintsOf(JsonNode schema) {
        ObjectNode all = JSON.objectNode()
                .put("description", schema.path("ConstraintDescription").asText(""));
        all.set("allowed_values", schema.get("AllowedValues"));
        all.set("allowed_pattern", schema.get("AllowedPattern"));
        all.putObject("length").<ObjectNode>set("min", schema.get("MinLength")).set("max", schema.get("MaxLength"));
        all.putObject("range").<ObjectNode>set("min", schema.get("MinValue")).set("max", schema.get("MaxValue"));
        return List.of(all);
    }

    /** A custom constraint names a resource of the cloud, which the plan looks for where it is used. */
    private static Optional<String> broken(JsonNode constraint, JsonNode value) {
        var allowed = constraint
                .path("allowed_values")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
        if (!allowed.isEmpty()
                && !Document.list(value).stream().map(JsonNode::asText).allMatch(allowed::contains)) {
            return Optional.of("be one of " + String.join(", ", allowed));
        }
        if (constraint.hasNonNull("allowed_pattern")) {
            String pattern = constraint.get("allowed_pattern").asText();
            try {
                if (!Pattern.matches(pattern, new Rationed(value.asText()))) {
                    return Optional.of("match " + pattern);
                }
            } catch (IllegalArgumentException | StackOverflowError e) {
                return Optional.of("have a pattern that can be read, and matched in good time");
            }
        }
        return outside(
                        constraint.path("length"),
                        value.isContainerNode() ? value.size() : value.asText().length())
                .map("have a length of "::concat)
                .or(() -> outside(constraint.path("range"), value.asDouble()).map("be "::concat));
    }

    private static Optional<String> outside(JsonNode bounds, double value) {
        if (bounds.hasNonNull("min") && value < bounds.get("min").asDouble()) {
            return Optional.of("at least " + bounds.get("min").asText());
        }
        return bounds.hasNonNull("max") && value > bounds.get("max").asDouble()
                ? Optional.of("at most " + bounds.get("max").asText())
                : Optional.empty();
    }

    /** A text that can be read only so often, which ends a pattern that would backtrack for ever. */
    private static final class Rationed implements CharSequence {
        private final String text;
        private int readsLeft = 10_000_000;

        Rationed(String text) {
            this.text = text;
        }

        @Override
        public char charAt(int index) {
            if (--readsLeft < 0) {
                throw new IllegalArgumentException("too many steps");
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
