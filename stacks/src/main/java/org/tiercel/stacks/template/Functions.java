package org.tiercel.stacks.template;

import static org.tiercel.stacks.template.Document.JSON;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.tiercel.core.BadInput;

/** The functions that only rearrange their arguments. An error is the rest of a sentence that begins with the name. */
public final class Functions {
    static final Set<String> NAMES = Set.of(
            "list_join",
            "Fn::Join",
            "str_replace",
            "Fn::Replace",
            "str_split",
            "Fn::Split",
            "Fn::Select",
            "list_concat",
            "map_merge",
            "repeat");

    private static final int LONGEST = 1 << 20;
    private static final int MOST_REPEATS = 1000;

    private Functions() {}

    /** A list or a mapping is given as JSON. */
    public static String text(JsonNode value) {
        return value.isContainerNode() ? value.toString() : value.asText("");
    }

    static JsonNode apply(String name, JsonNode argument) throws BadInput {
        return switch (name) {
            case "list_join", "Fn::Join" -> join(argument);
            case "str_replace" -> replace(argument.path("template"), argument.path("params"));
            case "Fn::Replace" -> replace(argument.path(1), argument.path(0));
            case "str_split", "Fn::Split" -> split(argument);
            case "Fn::Select" -> dig(argument.path(1), List.of(argument.path(0)));
            case "list_concat" ->
                JSON.arrayNode()
                        .addAll(argument.valueStream()
                                .flatMap(JsonNode::valueStream)
                                .toList());
            case "map_merge" -> {
                ObjectNode merged = JSON.objectNode();
                argument.forEach(map -> map.forEachEntry(merged::set));
                yield merged;
            }
            default -> repeat(argument);
        };
    }

    /** Follows keys and indexes. */
    public static JsonNode dig(JsonNode value, List<JsonNode> path) throws BadInput {
        JsonNode found = value;
        for (JsonNode step : path) {
            found = found.isArray() ? found.path(step.asInt(-1)) : found.path(step.asText());
            if (found.isMissingNode()) {
                throw new BadInput("finds nothing at " + step.asText() + ".");
            }
        }
        return found;
    }

    private static JsonNode join(JsonNode argument) throws BadInput {
        require(
                argument.path(0).isTextual()
                        && argument.size() > 1
                        && argument.valueStream().skip(1).allMatch(JsonNode::isArray),
                "a separator and a list");
        var joined = new StringJoiner(argument.get(0).asText());
        for (JsonNode piece :
                argument.valueStream().skip(1).flatMap(JsonNode::valueStream).toList()) {
            requireSmall(joined.add(text(piece)).length());
        }
        return JSON.textNode(joined.toString());
    }

    /** In one pass, the longest key first, so that a value is never searched for keys. */
    private static JsonNode replace(JsonNode template, JsonNode values) throws BadInput {
        require(template.isTextual() && values.isObject() && !values.has(""), "a text and a mapping of replacements");
        if (values.isEmpty()) {
            return template;
        }
        var keys = Pattern.compile(values.propertyStream()
                        .map(Map.Entry::getKey)
                        .sorted(Comparator.comparingInt(String::length).reversed())
                        .map(Pattern::quote)
                        .collect(Collectors.joining("|")))
                .matcher(template.asText());
        var result = new StringBuilder();
        while (keys.find()) {
            JsonNode value = values.get(keys.group());
            // As Heat spells them, since scripts compare with that.
            String text = !value.isBoolean() ? text(value) : value.asBoolean() ? "True" : "False";
            keys.appendReplacement(result, Matcher.quoteReplacement(text));
            requireSmall(result.length());
        }
        return JSON.textNode(keys.appendTail(result).toString());
    }

    private static JsonNode split(JsonNode argument) throws BadInput {
        require(!argument.path(0).asText().isEmpty() && argument.path(1).isTextual(), "a separator and a text");
        ArrayNode pieces = JSON.arrayNode();
        Stream.of(argument.get(1).asText().split(Pattern.quote(argument.get(0).asText()), -1))
                .forEach(pieces::add);
        return dig(pieces, argument.valueStream().skip(2).toList());
    }

    private static JsonNode repeat(JsonNode argument) throws BadInput {
        JsonNode lists = argument.path("for_each");
        require(
                lists.isObject()
                        && lists.valueStream().allMatch(JsonNode::isArray)
                        && argument.has("template")
                        && argument.size() == 2,
                "for_each, a mapping of lists, and a template");
        List<ObjectNode> rounds = List.of(JSON.objectNode());
        for (var list : lists.properties()) {
            require(
                    (long) rounds.size() * list.getValue().size() <= MOST_REPEATS,
                    "lists with at most " + MOST_REPEATS + " combinations");
            rounds = rounds.stream()
                    .flatMap(round -> list.getValue()
                            .valueStream()
                            .map(item -> round.deepCopy().<ObjectNode>set(list.getKey(), item)))
                    .toList();
        }
        ArrayNode result = JSON.arrayNode();
        var size = new AtomicLong();
        for (ObjectNode round : rounds) {
            result.add(fill(argument.get("template"), round, size));
        }
        return result;
    }

    private static JsonNode fill(JsonNode template, JsonNode values, AtomicLong size) throws BadInput {
        JsonNode filled = template.isTextual()
                ? replace(template, values)
                : Deferred.mapChildren(template, (key, child) -> fill(child, values, size));
        requireSmall(size.addAndGet(1L + filled.asText().length()));
        if (!filled.isObject()) {
            return filled;
        }
        ObjectNode renamed = JSON.objectNode();
        for (var field : filled.properties()) {
            renamed.set(fill(JSON.textNode(field.getKey()), values, size).asText(), field.getValue());
        }
        return renamed;
    }

    private static void require(boolean holds, String what) throws BadInput {
        if (!holds) {
            throw new BadInput("takes " + what + ".");
        }
    }

    private static void requireSmall(long characters) throws BadInput {
        if (characters > LONGEST) {
            throw new BadInput("gives more than 1 MiB.");
        }
    }
}
