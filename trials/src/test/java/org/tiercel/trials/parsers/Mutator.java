package org.tiercel.trials.parsers;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.tiercel.bus.Json;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;

/** Changes a sample in a place or two: its characters, or where it is YAML or JSON, also its values. */
final class Mutator {
    private static final List<String> PIECES = List.of(
            "",
            " ",
            "\n",
            "\t",
            "\0",
            "\u001b[2J",
            "%",
            "%s",
            "$",
            "${",
            "\\",
            "\"",
            "'",
            ":",
            ",",
            "/",
            "..",
            "@",
            "[",
            "]",
            "{",
            "*",
            "=",
            "-1",
            "0",
            "1.50",
            "2147483648",
            "99999999999999999999",
            "1e400",
            "İ",
            "\ud83d\ude00",
            "\ufeff");

    private final Random random;
    private final String sample;
    private final JsonNode tree;

    Mutator(String sample, Random random) {
        this.sample = sample;
        this.random = random;
        tree = treeOf(sample);
    }

    private static JsonNode treeOf(String text) {
        try {
            return Json.MAPPER.readTree(text);
        } catch (IOException notJson) {
            try {
                Object loaded = new Yaml().load(text);
                return loaded instanceof Map ? Json.MAPPER.valueToTree(loaded) : null;
            } catch (YAMLException notYaml) {
                return null;
            }
        }
    }

    String next() {
        if (tree == null || !tree.isObject() || random.nextInt(4) == 0) {
            return random.nextBoolean() ? spliced(sample) : spliced(spliced(sample));
        }
        JsonNode copy = tree.deepCopy();
        for (int changes = 1 + random.nextInt(2); changes > 0; changes--) {
            change(copy);
        }
        return copy.toString();
    }

    private String spliced(String text) {
        int from = random.nextInt(text.length() + 1);
        return text.substring(0, from)
                + any(PIECES)
                + text.substring(Math.min(text.length(), from + random.nextInt(4)));
    }

    private void change(JsonNode root) {
        var all = new ArrayList<>(List.of(root));
        for (int next = 0; next < all.size(); next++) {
            all.get(next).forEach(all::add);
        }
        var full = all.stream().filter(node -> !node.isEmpty()).toList();
        if (full.isEmpty()) {
            return;
        }
        JsonNode parent = any(full);
        int index = random.nextInt(parent.size());
        JsonNode old = parent.valueStream().toList().get(index);
        var nodes = Json.MAPPER.getNodeFactory();
        JsonNode value = switch (random.nextInt(9)) {
            case 0 -> nodes.missingNode();
            case 1 -> nodes.nullNode();
            case 2 -> nodes.objectNode();
            case 3 -> nodes.arrayNode();
            case 4 -> nodes.arrayNode().add(old);
            case 5 -> nodes.numberNode(random.nextInt());
            case 6 -> nodes.textNode(spliced(old.asText()));
            default -> any(all).deepCopy();
        };
        if (parent instanceof ObjectNode object) {
            object.set(object.propertyStream().toList().get(index).getKey(), value);
            object.removeIf(JsonNode::isMissingNode);
        } else {
            ((ArrayNode) parent).set(index, value);
            ((ArrayNode) parent).removeIf(JsonNode::isMissingNode);
        }
    }

    private <T> T any(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }
}
