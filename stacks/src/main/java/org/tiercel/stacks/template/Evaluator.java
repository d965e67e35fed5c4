package org.tiercel.stacks.template;

import static org.tiercel.stacks.template.Document.JSON;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.openstack.yaml.YamlTree;

/** Works out all of a value that does not wait for a resource. */
final class Evaluator {
    private static final Set<String> UNSUPPORTED = Set.of(
            "digest",
            "yaql",
            "map_replace",
            "filter",
            "make_url",
            "resource_facade",
            "list_concat_unique",
            "str_replace_strict",
            "str_replace_vstrict",
            "contains");
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^}]*)}");
    private static final int MOST_STEPS = 500_000;
    private static final int DEEPEST_CONDITION = 30;

    /** The kinds of the resources whose conditions hold. */
    final Map<String, Kind> resources = new HashMap<>();

    private final Document document;
    private final Dialect dialect;
    private final Map<String, JsonNode> parameters;
    private final Map<String, String> files;
    private final Map<String, Boolean> conditions = new HashMap<>();
    private final Set<String> deciding = new HashSet<>();

    private int steps;
    private long characters;

    Evaluator(Document document, Dialect dialect, Map<String, JsonNode> parameters, Map<String, String> files) {
        this.document = document;
        this.dialect = dialect;
        this.parameters = parameters;
        this.files = files;
    }

    JsonNode value(JsonNode node, String place) throws BadInput {
        characters += node.isTextual() ? node.asText().length() : 0;
        if (++steps > MOST_STEPS || characters > Document.MOST_CHARACTERS) {
            throw document.problem(place, "the template's functions take over " + MOST_STEPS + " steps or 32 MiB.");
        }
        String function = Deferred.function(node);
        String inner = place + "/" + function;
        if (function.equals("if") || function.equals("Fn::If")) {
            JsonNode choices = node.get(function);
            if (!choices.isArray() || choices.size() < 2) {
                throw document.problem(inner, function + " takes a condition and two values.");
            }
            int chosen = holds(choices.get(0), inner) ? 1 : 2;
            return value(choices.path(chosen), inner + "/" + chosen);
        }
        if (function.equals("Fn::Sub")) {
            return value(substitution(node.get(function)), inner);
        }
        JsonNode known = Deferred.mapChildren(node, (key, child) -> value(child, place + "/" + key));
        try {
            Optional<JsonNode> result = call(function, known.path(function));
            characters += result.map(value -> Functions.text(value).length()).orElse(0);
            return result.orElse(known);
        } catch (BadInput e) {
            throw document.problem(inner, function + " " + e.getMessage());
        }
    }

    /** Empty for what is no function, or must wait. */
    private Optional<JsonNode> call(String function, JsonNode argument) throws BadInput {
        if (Functions.NAMES.contains(function)) {
            return Deferred.isKnown(argument) ? Optional.of(Functions.apply(function, argument)) : Optional.empty();
        }
        List<JsonNode> path = Document.list(argument);
        String name = argument.isArray() ? argument.path(0).asText() : argument.asText();
        return Optional.ofNullable(
                switch (function) {
                    case "get_param" ->
                        Functions.dig(parameter(name), path.stream().skip(1).toList());
                    case "Ref" ->
                        name.equals("AWS::NoValue")
                                ? JSON.missingNode()
                                : parameters.containsKey(name) ? parameter(name) : reference(name);
                    case "get_resource" -> reference(name);
                    case "get_attr", "Fn::GetAtt" ->
                        attribute(
                                argument.isArray()
                                        ? path
                                        : Stream.of(name.split("\\.", 2))
                                                .<JsonNode>map(JSON::textNode)
                                                .toList());
                    case "get_file" ->
                        JSON.textNode(Optional.ofNullable(files.get(name))
                                .orElseThrow(() -> new BadInput("was not given the file " + name + ".")));
                    case "Fn::FindInMap" -> Functions.dig(document.root().path("Mappings"), path);
                    // As in Heat: user data is encoded when it is sent.
                    case "Fn::Base64" -> argument;
                    default -> {
                        if (function.startsWith("Fn::") || (dialect == Dialect.HOT && UNSUPPORTED.contains(function))) {
                            throw new BadInput("is a function that Tiercel does not support here.");
                        }
                        yield null;
                    }
                });
    }

    private JsonNode parameter(String name) throws BadInput {
        return Optional.ofNullable(parameters.get(name))
                .orElseThrow(() -> new BadInput("names " + name + ", which is no parameter."));
    }

    private Kind kind(String name) throws BadInput {
        return Optional.ofNullable(resources.get(name))
                .orElseThrow(() -> new BadInput("names " + name + ", which "
                        + (document.root().path(dialect.key("resources")).has(name)
                                ? "its condition leaves out."
                                : "the template does not have.")));
    }

    private JsonNode reference(String name) throws BadInput {
        kind(name);
        return dialect.reference(name);
    }

    private JsonNode attribute(List<JsonNode> path) throws BadInput {
        if (path.size() < 2) {
            throw new BadInput("takes a resource and an attribute.");
        }
        Kind kind = kind(path.get(0).asText());
        if (!kind.attributes().contains(path.get(1).asText())) {
            throw new BadInput("asks for %s, and a %s has: %s."
                    .formatted(path.get(1).asText(), Words.of(kind), String.join(", ", kind.attributes())));
        }
        return JSON.objectNode()
                .set(
                        dialect == Dialect.HOT ? "get_attr" : "Fn::GetAtt",
                        JSON.arrayNode().addAll(path));
    }

    /** As a join, since Heat has no {@code Fn::Sub}. */
    private JsonNode substitution(JsonNode argument) {
        String text = argument.isArray() ? argument.path(0).asText() : argument.asText();
        var pieces = new ArrayList<JsonNode>();
        int from = 0;
        for (var variable = VARIABLE.matcher(text); variable.find(); from = variable.end()) {
            String name = variable.group(1);
            pieces.add(JSON.textNode(text.substring(from, variable.start())));
            pieces.add(
                    name.startsWith("!")
                            ? JSON.textNode("${" + name.substring(1) + "}")
                            : argument.path(1).has(name)
                                    ? argument.get(1).get(name)
                                    : JSON.objectNode().put(name.contains(".") ? "Fn::GetAtt" : "Ref", name));
        }
        pieces.add(JSON.textNode(text.substring(from)));
        return dialect.join(pieces);
    }

    /** True where there is no condition. */
    boolean holds(JsonNode condition, String place) throws BadInput {
        if (condition.isMissingNode() || condition.isBoolean()) {
            return condition.asBoolean(true);
        }
        if (condition.isTextual()) {
            return named(condition.asText(), place);
        }
        String function = Deferred.function(condition);
        List<JsonNode> operands = Document.list(condition.path(function));
        String inner = place + "/" + function;
        String word = function.replace("Fn::", "").toLowerCase(Locale.ROOT);
        if (word.equals("equals") && operands.size() == 2) {
            JsonNode one = known(operands.get(0), inner);
            JsonNode other = known(operands.get(1), inner);
            // CloudFormation compares text. To HOT, 1 is not "1".
            return Functions.text(one).equals(Functions.text(other))
                    && (dialect != Dialect.HOT || one.getNodeType() == other.getNodeType());
        }
        if (word.matches("and|or|not|condition") && !operands.isEmpty()) {
            var results = new HashSet<Boolean>();
            for (JsonNode operand : operands) {
                results.add(holds(operand, inner));
            }
            return word.equals("or") ? results.contains(true) : word.equals("not") == results.contains(false);
        }
        return YamlTree.flag(known(condition, place).asText())
                .orElseThrow(() -> document.problem(place, "a condition must be true or false."));
    }

    private boolean named(String name, String place) throws BadInput {
        String section = dialect.key("conditions");
        if (!document.root().path(section).has(name)) {
            throw document.problem(place, "there is no condition " + name + ".");
        }
        if (!conditions.containsKey(name)) {
            if (!deciding.add(name) || deciding.size() > DEEPEST_CONDITION) {
                throw document.problem(
                        place, "the condition " + name + " rests on itself, or on too many others in a row.");
            }
            conditions.put(name, holds(document.root().get(section).get(name), "/" + section + "/" + name));
            deciding.remove(name);
        }
        return conditions.getOrDefault(name, false);
    }

    private JsonNode known(JsonNode node, String place) throws BadInput {
        JsonNode value = value(node, place);
        if (!Deferred.isKnown(value)) {
            throw document.problem(place, "a condition cannot rest on a resource.");
        }
        return value;
    }
}
