package org.tiercel.openstack.yaml;

import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.tiercel.core.BadInput;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.ReaderException;

/**
 * YAML or JSON as a tree of text with line numbers, so that {@code off} and {@code 0123} stay as they were written.
 * These files hold passwords, which the parser's own messages quote; none of those is passed on.
 */
public final class YamlTree {
    private static final int MAX_DEPTH = 30;
    private static final int MAX_ALIASES = 1000;
    private static final Pattern JSON_START = Pattern.compile("\\s*+\\{\\s*+\"");
    private static final Pattern NO_BREAK_SPACE = Pattern.compile("[ \\w-]*+:?\\xA0");
    private static final Pattern ESCAPE = Pattern.compile("\\\\.");

    private YamlTree() {}

    /** Empty for a text that holds only comments and blank lines. */
    public static Optional<Node> parse(String name, String text) throws BadInput {
        var options = new LoaderOptions();
        options.setNestingDepthLimit(MAX_DEPTH);
        options.setMaxAliasesForCollections(MAX_ALIASES);
        options.setCodePointLimit(TextFile.MAX_BYTES);
        String source = JSON_START.matcher(text).lookingAt() ? jsonAsYaml(text) : text;
        var documents = new ArrayList<Node>();
        try {
            for (Node document : new Yaml(options).composeAll(new StringReader(source))) {
                if (!isEmpty(document)) {
                    documents.add(document);
                }
            }
        } catch (MarkedYAMLException e) {
            throw new BadInput(name + " is not valid YAML: "
                    + pasteMark(text).orElse(place(e) + hint(String.valueOf(e.getProblem()))));
        } catch (ReaderException e) {
            throw new BadInput(name + " is not text: it holds the character U+%04X.".formatted(e.getCodePoint()));
        } catch (YAMLException | IllegalArgumentException e) {
            throw new BadInput("%s cannot be read as YAML of at most 1 MiB, %d levels and %d aliases."
                    .formatted(name, MAX_DEPTH, MAX_ALIASES));
        }
        if (documents.size() > 1) {
            throw new BadInput("%s holds a second YAML document, from line %d. Remove the --- before it."
                    .formatted(name, line(documents.get(1))));
        }
        return documents.stream().findFirst();
    }

    public static int line(Node node) {
        return node.getStartMark().getLine() + 1;
    }

    public static boolean isEmpty(Node node) {
        return node.getTag().equals(Tag.NULL) && !(node instanceof ScalarNode s && s.getAnchor() != null);
    }

    /** Whether the parser took the start of an unquoted value, such as {@code !pass} or {@code &pass}, for markup. */
    public static boolean needsQuotes(Node node) {
        return node instanceof ScalarNode scalar
                && (!node.getTag().startsWith(Tag.PREFIX)
                        || (node.getAnchor() != null
                                && scalar.isPlain()
                                && scalar.getValue().isEmpty()));
    }

    /** A mapping's own entries, repeats included, then those that {@code <<} brings and that it does not replace. */
    public static List<NodeTuple> entries(MappingNode mapping) {
        var entries = new ArrayList<NodeTuple>();
        var taken = new HashSet<String>();
        Set<Node> visited = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Node> pending = new ArrayDeque<>(List.of(mapping));
        while (!pending.isEmpty()) {
            if (!(pending.pop() instanceof MappingNode source) || !visited.add(source)) {
                continue;
            }
            var merged = new ArrayList<Node>();
            int before = entries.size();
            for (NodeTuple entry : source.getValue()) {
                if (entry.getKeyNode().getTag().equals(Tag.MERGE)) {
                    Node value = entry.getValueNode();
                    merged.addAll(value instanceof SequenceNode list ? list.getValue() : List.of(value));
                } else if (!taken.contains(key(entry))) {
                    entries.add(entry);
                }
            }
            entries.subList(before, entries.size()).forEach(entry -> taken.add(key(entry)));
            Collections.reverse(merged);
            merged.forEach(pending::push);
        }
        return entries;
    }

    /** Empty for a key that is not text. */
    public static String key(NodeTuple entry) {
        return entry.getKeyNode() instanceof ScalarNode scalar ? scalar.getValue() : "";
    }

    public static Optional<Boolean> flag(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> Optional.of(true);
            case "false", "no", "off" -> Optional.of(false);
            default -> Optional.empty();
        };
    }

    /** JSON may be indented with tabs and may escape a slash. YAML 1.1 allows neither. */
    private static String jsonAsYaml(String json) {
        return ESCAPE.matcher(json.replace('\t', ' '))
                .replaceAll(escape -> escape.group().endsWith("/") ? "/" : "$0");
    }

    /** What comes along with text copied from a web page. The parser trips only later, and over something else. */
    private static Optional<String> pasteMark(String text) {
        List<String> lines = text.lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            if (lines.get(i).startsWith("```")) {
                return Optional.of("line %d is a Markdown fence. Remove it.".formatted(i + 1));
            }
            if (NO_BREAK_SPACE.matcher(lines.get(i)).lookingAt()) {
                return Optional.of("line %d has a no-break space. Type a plain one.".formatted(i + 1));
            }
        }
        return Optional.empty();
    }

    private static String place(MarkedYAMLException failure) {
        Mark mark = failure.getProblemMark();
        Mark start = failure.getContextMark();
        String problem = String.valueOf(failure.getProblem());
        // What was left open shows only later, often at the end of the file.
        if (start != null && (problem.contains("end of stream") || problem.contains("could not find expected"))) {
            mark = start;
        }
        return mark == null ? "" : "line %d, column %d: ".formatted(mark.getLine() + 1, mark.getColumn() + 1);
    }

    private static String hint(String problem) {
        if (problem.contains("(TAB)")) {
            return "a tab cannot stand here. Use spaces.";
        }
        if (problem.contains("end of stream") || problem.contains("<stream end>")) {
            return "a quote or bracket is never closed.";
        }
        if (problem.contains("escape")) {
            return "a backslash in double quotes starts an escape. Use single quotes.";
        }
        if (problem.contains("undefined alias")) {
            return "no anchor has this name. Put quotes around a value that starts with *.";
        }
        if (problem.contains("could not find expected ':'")) {
            return "a key needs a colon and a space after it.";
        }
        return "check the indentation and the space after each colon, and put quotes around a value with symbols.";
    }
}
