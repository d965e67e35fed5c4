package org.tiercel.openstack;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.openstack.yaml.YamlTree;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** One cloud's options, gathered from layers of which the later wins. The keys under {@code auth} join the rest. */
final class Options {
    private static final Pattern SCOPE = Pattern.compile("((?:user_|project_)?domain|project)_(?:id|name)");
    private static final Pattern TEXT = Pattern.compile(
            "auth_(url|type)|password|username|user_id|application_credential_.*|interface|cacert|cert|key|verify|"
                    + SCOPE.pattern());
    private static final Pattern IDENTITY =
            Pattern.compile("auth_(url|type)|password|username|user_id|application_credential_.*");

    private final Map<String, String> values = new HashMap<>();
    private final Map<String, String> places = new HashMap<>();
    private final Map<String, List<CloudFiles.Entry>> regions = new LinkedHashMap<>();
    private final Set<String> overriding = new TreeSet<>();

    @Nullable
    String get(String key) {
        return values.get(key);
    }

    /** The value of the first of these keys that has one. */
    Optional<String> first(String... keys) {
        return Stream.of(keys).map(values::get).filter(Objects::nonNull).findFirst();
    }

    /** Where the value was set: a variable's name, or a key with its file and line. */
    String place(String key) {
        return places.getOrDefault(key, key);
    }

    /** The variables that replaced a file's word on who logs in, and where. */
    Set<String> overriding() {
        return overriding;
    }

    void add(CloudFiles.Entry layer) throws BadInput {
        Map<String, Node> entries = entries(layer.file(), layer.node());
        addAll(layer.file(), entries);
        Node auth = entries.get("auth");
        if (auth != null) {
            addAll(layer.file(), entries(layer.file(), auth));
        }
        if (entries.getOrDefault("regions", entries.get("region_name")) instanceof SequenceNode list) {
            readRegions(layer.file(), list);
        }
    }

    /** As the openstack client does: a variable beats the files, except that it only fills in a project or domain. */
    void add(Map<String, String> environment) {
        Set<String> fromFiles = Set.copyOf(values.keySet());
        // In reverse order, so that OS_PROJECT_NAME comes after OS_TENANT_NAME, and wins.
        new TreeMap<>(environment).descendingMap().forEach((variable, value) -> {
            if (!variable.startsWith("OS_") || variable.equals("OS_REGION_NAME")) {
                return;
            }
            String key = canonical(variable.substring(3));
            Matcher scope = SCOPE.matcher(key);
            if (scope.matches()
                    && (fromFiles.contains(scope.group(1) + "_id") || fromFiles.contains(scope.group(1) + "_name"))) {
                return;
            }
            if (variable.equals("OS_ENDPOINT_TYPE") && environment.containsKey("OS_INTERFACE")) {
                return;
            }
            if (fromFiles.contains(key) && IDENTITY.matcher(key).matches() && !value.equals(values.get(key))) {
                overriding.add(variable);
            }
            values.put(key, value);
            places.put(key, variable);
        });
    }

    /** Settles on a region, and lays its own values over the cloud's. */
    void chooseRegion(@Nullable String asked) throws BadInput {
        List<String> known = regions.isEmpty()
                ? first("region_name").stream()
                        .flatMap(names -> Stream.of(names.split(",", -1)))
                        .map(String::strip)
                        .toList()
                : List.copyOf(regions.keySet());
        if (asked != null && !known.isEmpty() && !known.contains(asked)) {
            throw new BadInput(Words.printable("OS_REGION_NAME is %s, but the cloud's regions are: %s."
                    .formatted(asked, String.join(", ", known))));
        }
        String region = asked != null || known.isEmpty() ? asked : known.get(0);
        if (region != null) {
            for (CloudFiles.Entry layer : regions.getOrDefault(region, List.of())) {
                add(layer);
            }
            values.put("region_name", region);
        }
    }

    private void readRegions(String file, SequenceNode list) throws BadInput {
        regions.clear();
        for (Node region : list.getValue()) {
            Map<String, Node> parts = region instanceof ScalarNode ? Map.of("name", region) : entries(file, region);
            if (!(parts.get("name") instanceof ScalarNode name)) {
                throw new BadInput("%s line %d: a region needs a name.".formatted(file, YamlTree.line(region)));
            }
            Node own = parts.get("values");
            regions.put(name.getValue(), own == null ? List.of() : List.of(new CloudFiles.Entry(file, own)));
        }
    }

    private void addAll(String file, Map<String, Node> entries) throws BadInput {
        for (var entry : entries.entrySet()) {
            String key = entry.getKey();
            Node node = entry.getValue();
            String place = "%s (%s line %d)".formatted(key, file, YamlTree.line(node));
            if (TEXT.matcher(key).matches() && (!(node instanceof ScalarNode) || YamlTree.needsQuotes(node))) {
                throw new BadInput(place + " is not read as text. Put quotes around it.");
            }
            if (node instanceof ScalarNode scalar
                    && !YamlTree.isEmpty(node)
                    && !scalar.getValue().isEmpty()) {
                values.put(key, scalar.getValue());
                places.put(key, place);
            }
        }
    }

    private static Map<String, Node> entries(String file, Node node) throws BadInput {
        var entries = new HashMap<String, Node>();
        if (node instanceof MappingNode mapping) {
            for (NodeTuple entry : YamlTree.entries(mapping)) {
                String key = canonical(YamlTree.key(entry));
                boolean outdated = YamlTree.key(entry).toLowerCase(Locale.ROOT).startsWith("tenant");
                if (!outdated || !entries.containsKey(key)) {
                    entries.put(key, entry.getValueNode());
                }
            }
        } else if (!YamlTree.isEmpty(node)) {
            throw new BadInput("%s line %d: expected `key: value` lines.".formatted(file, YamlTree.line(node)));
        }
        return entries;
    }

    private static String canonical(String key) {
        String plain = key.toLowerCase(Locale.ROOT).replace('-', '_');
        return switch (plain) {
            case "tenant_id" -> "project_id";
            case "tenant_name" -> "project_name";
            case "user_name" -> "username";
            case "auth_plugin" -> "auth_type";
            default -> plain.replace("endpoint_type", "interface");
        };
    }
}
