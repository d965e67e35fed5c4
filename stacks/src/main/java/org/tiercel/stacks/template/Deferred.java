package org.tiercel.stacks.template;

import static org.tiercel.stacks.template.Document.JSON;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;

/** Values that wait for resources. They stay the calls that the template had, so that Heat can finish them too. */
public final class Deferred {
    static final Set<String> IDS = Set.of("get_resource", "Ref");
    static final Set<String> ATTRIBUTES = Set.of("get_attr", "Fn::GetAtt");

    public interface Resources {
        /** @param attribute null for its id */
        JsonNode of(String resource, @Nullable String attribute) throws BadInput;
    }

    interface Mapper {
        JsonNode map(String key, JsonNode child) throws BadInput;
    }

    private Deferred() {}

    /** The only key of a mapping that has one; otherwise empty. */
    static String function(JsonNode node) {
        return node.isObject() && node.size() == 1 ? node.fieldNames().next() : "";
    }

    /** Whether its whole value, and so its shape, is known only later. An id is always one text. */
    static boolean isCall(JsonNode node) {
        return Functions.NAMES.contains(function(node)) || ATTRIBUTES.contains(function(node));
    }

    /** The resources that it names. */
    public static Set<String> references(JsonNode node) {
        String function = function(node);
        if (IDS.contains(function) || ATTRIBUTES.contains(function)) {
            return Set.of(Document.list(node.get(function)).get(0).asText());
        }
        return node.valueStream()
                .flatMap(child -> references(child).stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    public static boolean isKnown(JsonNode node) {
        return references(node).isEmpty();
    }

    public static JsonNode resolve(JsonNode node, Resources resources) throws BadInput {
        if (isKnown(node)) {
            return node;
        }
        String function = function(node);
        if (IDS.contains(function)) {
            return resources.of(node.get(function).asText(), null);
        }
        JsonNode resolved = mapChildren(node, (key, child) -> resolve(child, resources));
        JsonNode argument = resolved.path(function);
        try {
            if (ATTRIBUTES.contains(function)) {
                return Functions.dig(
                        resources.of(argument.path(0).asText(), argument.path(1).asText()),
                        argument.valueStream().skip(2).toList());
            }
            return Functions.NAMES.contains(function) ? Functions.apply(function, argument) : resolved;
        } catch (BadInput e) {
            throw new BadInput(function + " " + e.getMessage());
        }
    }

    /** A copy, without the children for which the mapper gives a missing node. */
    static JsonNode mapChildren(JsonNode node, Mapper mapper) throws BadInput {
        if (node.isArray()) {
            ArrayNode array = JSON.arrayNode();
            for (int index = 0; index < node.size(); index++) {
                array.add(mapper.map(String.valueOf(index), node.get(index)));
            }
            return array.removeIf(JsonNode::isMissingNode);
        }
        if (!node.isObject()) {
            return node;
        }
        ObjectNode object = JSON.objectNode();
        for (var field : node.properties()) {
            object.set(field.getKey(), mapper.map(field.getKey(), field.getValue()));
        }
        return object.removeIf(JsonNode::isMissingNode);
    }
}
