package org.tiercel.app.settings;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import org.tiercel.openstack.yaml.YamlTree;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * One mapping of the settings file. A wrong value is noted and read as absent, so that reading goes on. The keys that
 * exist are the ones asked for: any other is unknown.
 */
final class Section {
    /** Turns text into a value, or throws with the rest of a sentence that begins with the key. */
    @FunctionalInterface
    interface Parser<T> {
        T parse(String text) throws BadInput;
    }

    /** Throws with the rest of a sentence that begins with the mapping's key. */
    @FunctionalInterface
    interface Rule {
        void check(String key, String value) throws BadInput;
    }

    /** After a slip of punctuation, part of a password can stand where a key should. Only these are repeated. */
    private static final Pattern SHOWABLE_KEY = Pattern.compile("(?!whsec_)\\p{L}[\\p{L}\\d_. -]{0,40}");

    private final String prefix;
    private final int line;
    private final Problems problems;
    private final boolean malformed;
    private final Map<String, NodeTuple> entries = new LinkedHashMap<>();
    private final Set<String> asked = new LinkedHashSet<>();
    private final List<Section> children = new ArrayList<>();

    /** @param path empty for the whole file */
    Section(String path, @Nullable Node node, Problems problems) {
        this.problems = problems;
        prefix = path.isEmpty() ? "" : path + ".";
        line = node == null || path.isEmpty() ? Problems.NOWHERE : YamlTree.line(node);
        malformed = node != null && !(node instanceof MappingNode) && !YamlTree.isEmpty(node);
        if (node instanceof MappingNode mapping) {
            YamlTree.entries(mapping).forEach(this::enter);
        } else if (node != null && malformed) {
            problems.add(
                    YamlTree.line(node),
                    (path.isEmpty() ? "The file" : path)
                            + " must hold `key: value` lines, with a space after each colon.");
        }
    }

    Section section(String key) {
        return child(prefix + key, node(key));
    }

    List<Section> sections(String key) {
        Node node = node(key);
        if (node != null && !(node instanceof SequenceNode) && !YamlTree.isEmpty(node)) {
            problem(key, "must be a list. Start each entry with a dash.");
        }
        var sections = new ArrayList<Section>();
        if (node instanceof SequenceNode list) {
            list.getValue().forEach(item -> sections.add(child(item(key, sections.size()), item)));
        }
        return sections;
    }

    /** A mapping whose keys are the operator's own names, in the case in which they were written. */
    Map<String, Section> named(String key, Parser<String> name) {
        Section names = section(key);
        var sections = new LinkedHashMap<String, Section>();
        for (NodeTuple entry : names.takeAll()) {
            try {
                String given = name.parse(YamlTree.key(entry));
                sections.put(given, names.child(names.prefix + given, entry.getValueNode()));
            } catch (BadInput e) {
                problems.add(YamlTree.line(entry.getKeyNode()), prefix + key + " " + e.getMessage());
            }
        }
        return sections;
    }

    /** A mapping for another program to read: its keys and values exactly as they were written. */
    Map<String, String> verbatim(String key, Rule rule) {
        var values = new LinkedHashMap<String, String>();
        for (NodeTuple entry : section(key).takeAll()) {
            try {
                String value = asWritten(entry.getValueNode());
                rule.check(YamlTree.key(entry), value);
                values.put(YamlTree.key(entry), value);
            } catch (BadInput e) {
                problems.add(YamlTree.line(entry.getKeyNode()), prefix + key + " " + e.getMessage());
            }
        }
        return values;
    }

    /** Does not name the key: in braces, what follows a comma in a password reads as a key with no value. */
    private static String asWritten(Node node) throws BadInput {
        if (!(node instanceof ScalarNode scalar)) {
            throw new BadInput("has an entry that is not a single value. Put quotes around a value with symbols.");
        }
        if (YamlTree.needsQuotes(node)) {
            throw new BadInput(
                    "has a value that starts with a symbol that YAML reads as markup. Put quotes around it.");
        }
        if (scalar.isPlain() && scalar.getValue().isEmpty()) {
            throw new BadInput(
                    "has an entry with no value. Put a space after each colon, and quotes around a value with symbols.");
        }
        return scalar.getValue();
    }

    private Collection<NodeTuple> takeAll() {
        asked.addAll(entries.keySet());
        return entries.values();
    }

    <T> Optional<T> value(String key, Parser<T> parser) {
        Node node = node(key);
        return node == null ? Optional.empty() : parse(prefix + key, node, parser);
    }

    /** A list, or one value that stands for a list of one. */
    <T> List<T> values(String key, Parser<T> parser) {
        if (!(node(key) instanceof SequenceNode list)) {
            return value(key, parser).stream().toList();
        }
        if (list.getValue().isEmpty()) {
            problem(key, "is an empty list.");
        }
        var values = new ArrayList<T>();
        for (int i = 0; i < list.getValue().size(); i++) {
            parse(item(key, i), list.getValue().get(i), parser).ifPresent(values::add);
        }
        return List.copyOf(values);
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    boolean has(String key) {
        return entries.containsKey(key);
    }

    void require(String key, String advice) {
        if (!has(key) && !malformed) {
            problem(key, "is missing. " + advice);
        }
    }

    void problem(String key, String text) {
        problems.add(line(key), prefix + key + " " + text);
    }

    int line(String key) {
        NodeTuple entry = entries.get(key);
        return entry == null ? line : YamlTree.line(entry.getKeyNode());
    }

    /** Call on the whole file, once everything has been asked for. */
    void refuseUnknownKeys() {
        List<String> everyPath = all().flatMap(section -> section.asked.stream().map(section.prefix::concat))
                .toList();
        all().forEach(section -> section.entries.keySet().stream()
                .filter(key -> !section.asked.contains(key))
                .forEach(key -> section.refuse(key, everyPath)));
    }

    private Stream<Section> all() {
        return Stream.concat(Stream.of(this), children.stream().flatMap(Section::all));
    }

    private void refuse(String key, List<String> everyPath) {
        if (!SHOWABLE_KEY.matcher(key).matches()) {
            problems.add(
                    line(key),
                    "This is not a setting. Indent with plain spaces, put a space after each colon,"
                            + " and put quotes around a value with symbols.");
        } else if (everyPath.contains(prefix + key)) {
            problem(key, "must be nested: write each part of the name on its own line, indented under the last.");
        } else {
            String ending = "." + key;
            String advice = everyPath.stream()
                    .filter(path -> path.equals(key) || path.endsWith(ending))
                    .findFirst()
                    .or(() -> Spelling.closest(key, asked).map(prefix::concat))
                    .map(path -> "Did you mean " + path + "?")
                    .orElse("The settings here are " + String.join(", ", asked) + ".");
            problem(key, "is not a setting. " + advice);
        }
    }

    private void enter(NodeTuple entry) {
        String key = YamlTree.key(entry).toLowerCase(Locale.ROOT);
        if (entries.putIfAbsent(key, entry) != null) {
            problems.add(
                    YamlTree.line(entry.getKeyNode()),
                    "%s is already set on line %d."
                            .formatted(SHOWABLE_KEY.matcher(key).matches() ? prefix + key : "This key", line(key)));
        }
    }

    private <T> Optional<T> parse(String path, Node node, Parser<T> parser) {
        try {
            if (!(node instanceof ScalarNode scalar)) {
                throw new BadInput("must be a single value.");
            }
            if (YamlTree.needsQuotes(node)) {
                throw new BadInput("starts with a symbol that YAML reads as markup. Put quotes around it.");
            }
            if (YamlTree.isEmpty(node) || scalar.getValue().isBlank()) {
                throw new BadInput("has no value. Give it one, or remove it.");
            }
            return Optional.of(parser.parse(scalar.getValue().strip()));
        } catch (BadInput e) {
            problems.add(YamlTree.line(node), path + " " + e.getMessage());
            return Optional.empty();
        }
    }

    private @Nullable Node node(String key) {
        asked.add(key);
        NodeTuple entry = entries.get(key);
        return entry == null ? null : entry.getValueNode();
    }

    private String item(String key, int index) {
        return prefix + key + "[" + (index + 1) + "]";
    }

    private Section child(String path, @Nullable Node node) {
        var child = new Section(path, node, problems);
        children.add(child);
        return child;
    }
}
