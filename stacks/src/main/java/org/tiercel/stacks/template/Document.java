package org.tiercel.stacks.template;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.openstack.yaml.YamlTree;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** A template's text as JSON, and the line of each place in it. A place is the keys that lead there, joined by slashes. */
public final class Document {
    static final JsonNodeFactory JSON = JsonNodeFactory.instance;

    /** Aliases can make a small file stand for any number, and any depth. */
    private static final int MOST_VALUES = 200_000;

    static final long MOST_CHARACTERS = 32 << 20;
    private static final int DEEPEST = 60;

    private final String file;
    private final Map<String, Integer> lines = new HashMap<>();
    private final JsonNode root;
    private int values;
    private long characters;

    public Document(String file, String text) throws BadInput {
        this.file = Words.printable(Words.shorten(file, 200));
        var tree = YamlTree.parse(this.file, text.replaceFirst("^\uFEFF", ""));
        root = tree.isEmpty() ? JSON.nullNode() : convert(tree.get(), "", 0);
    }

    JsonNode root() {
        return root;
    }

    /** The names that {@code get_file} is given. */
    public List<String> files() {
        return root.findValues("get_file").stream()
                .filter(JsonNode::isTextual)
                .map(JsonNode::asText)
                .distinct()
                .toList();
    }

    /** Such as {@code web.yaml, line 12}. */
    String where(String place) {
        for (String known = place; !known.isEmpty(); known = known.substring(0, known.lastIndexOf('/'))) {
            if (lines.containsKey(known)) {
                return file + ", line " + lines.get(known);
            }
        }
        return file;
    }

    BadInput problem(String place, String cause) {
        return new BadInput(where(place) + ": " + Words.printable(Words.shorten(cause, 600)));
    }

    /** Fails unless it is a mapping with no other keys, or nothing. */
    void expect(JsonNode node, String place, String what, Collection<String> keys) throws BadInput {
        for (String key : mapping(node, place, what).keySet()) {
            if (!keys.contains(key)) {
                throw problem(
                        place + "/" + key,
                        "Tiercel does not support %s in %s. It takes %s."
                                .formatted(key, what, String.join(", ", new TreeSet<>(keys))));
            }
        }
    }

    Map<String, JsonNode> mapping(JsonNode node, String place, String what) throws BadInput {
        if (!node.isObject() && !node.isMissingNode() && !node.isNull()) {
            throw problem(place, what + " must be a mapping.");
        }
        var entries = new LinkedHashMap<String, JsonNode>();
        node.forEachEntry(entries::put);
        return entries;
    }

    /** One value stands for a list of one. */
    static List<JsonNode> list(JsonNode node) {
        return node.isArray()
                ? node.valueStream().toList()
                : node.isMissingNode() || node.isNull() ? List.of() : List.of(node);
    }

    private JsonNode convert(Node node, String place, int depth) throws BadInput {
        characters += place.length()
                + (node instanceof ScalarNode scalar ? scalar.getValue().length() : 0);
        if (++values > MOST_VALUES || characters > MOST_CHARACTERS || depth > DEEPEST) {
            throw problem(
                    place,
                    "with its aliases spelt out, the template has over %d values, %d levels or 32 MiB."
                            .formatted(MOST_VALUES, DEEPEST));
        }
        JsonNode value;
        if (node instanceof MappingNode mapping) {
            ObjectNode object = JSON.objectNode();
            for (NodeTuple entry : YamlTree.entries(mapping)) {
                String key = YamlTree.key(entry);
                lines.put(place + "/" + key, YamlTree.line(entry.getKeyNode()));
                if (object.replace(key, convert(entry.getValueNode(), place + "/" + key, depth + 1)) != null) {
                    throw problem(place + "/" + key, key + " is given twice.");
                }
            }
            value = object;
        } else if (node instanceof SequenceNode sequence) {
            ArrayNode array = JSON.arrayNode();
            for (Node item : sequence.getValue()) {
                lines.put(place + "/" + array.size(), YamlTree.line(item));
                array.add(convert(item, place + "/" + array.size(), depth + 1));
            }
            value = array;
        } else {
            value = scalar((ScalarNode) node);
        }
        String tag = node.getTag().getValue();
        // CloudFormation's short forms, such as !Ref.
        return tag.matches("![A-Z]\\w+")
                ? JSON.objectNode()
                        .set(tag.matches("!Ref|!Condition") ? tag.substring(1) : "Fn::" + tag.substring(1), value)
                : value;
    }

    /** A number that would not be written back the same, such as 0123 or 1.10, stays text. */
    private static JsonNode scalar(ScalarNode node) {
        String text = node.getValue();
        if (node.getTag().equals(Tag.NULL)) {
            return JSON.nullNode();
        }
        if (node.getTag().equals(Tag.BOOL)) {
            return JSON.booleanNode(YamlTree.flag(text).orElse(false));
        }
        return node.getTag().equals(Tag.INT) && text.matches("0|-?[1-9]\\d{0,8}")
                ? JSON.numberNode(Integer.parseInt(text))
                : JSON.textNode(text);
    }
}
