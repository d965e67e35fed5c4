package org.tiercel.stacks.template;

import static java.util.Objects.requireNonNull;
import static org.tiercel.stacks.template.Document.JSON;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.tiercel.core.BadInput;
import org.tiercel.core.Durations;
import org.tiercel.core.Words;
import org.tiercel.openstack.yaml.YamlTree;

/** Reads what a resource's metadata says under {@code tiercel}. */
final class Annotations {
    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9_]{0,62}");
    private static final Duration USUAL_TIMEOUT = Duration.ofHours(1);

    private final Document document;
    private final Map<String, Constraint> constraints = new LinkedHashMap<>();

    /** Of each component, by its id. */
    private final Map<String, String> places = new HashMap<>();

    Annotations(Document document) {
        this.document = document;
    }

    /** Notes its constraints, and returns its software. */
    List<Component> read(String resource, Kind kind, JsonNode annotation, String place) throws BadInput {
        document.expect(
                annotation,
                place,
                "the metadata of a " + Words.of(kind),
                kind == Kind.SERVER
                        ? List.of("placement", "software")
                        : kind == Kind.VOLUME ? List.of("placement") : List.of());
        List<JsonNode> wishes = Document.list(annotation.path("placement"));
        for (int index = 0; index < wishes.size(); index++) {
            constrain(resource, wishes.get(index), place + "/placement/" + index);
        }
        var components = new ArrayList<Component>();
        for (var entry : document.mapping(annotation.path("software"), place + "/software", "software")
                .entrySet()) {
            String at = place + "/software/" + entry.getKey();
            places.put(resource + "." + entry.getKey(), at);
            components.add(component(name(JSON.textNode(entry.getKey()), at), entry.getValue(), at));
        }
        return components;
    }

    /** One with a single member, as a condition may leave it, says nothing. */
    List<Constraint> constraints() {
        return constraints.values().stream()
                .filter(constraint -> constraint.members().size() > 1)
                .toList();
    }

    List<String> notes() {
        return constraints.values().stream()
                .filter(constraint -> constraint.members().size() == 1)
                .map(constraint -> "The group %s (%s) has only one member, %s, and so constrains nothing."
                        .formatted(
                                constraint.name(),
                                constraint.where(),
                                constraint.members().get(0)))
                .toList();
    }

    private void constrain(String resource, JsonNode wish, String place) throws BadInput {
        document.expect(wish, place, "a constraint", List.of("together", "apart", "by", "key", "soft"));
        boolean together = wish.has("together");
        String name = wish.path(together ? "together" : "apart").asText("");
        if (name.isEmpty() || wish.has("apart") == together) {
            throw document.problem(place, "a constraint has either together or apart, with the name of a group.");
        }
        String by = wish.path("by").asText("host").toLowerCase(Locale.ROOT);
        if (!by.matches("host|zone|aggregate") || (wish.has("key") && !by.equals("aggregate"))) {
            throw document.problem(place, "by must be host, zone or aggregate, and only aggregate takes a key.");
        }
        boolean soft = YamlTree.flag(wish.path("soft").asText("false"))
                .orElseThrow(() -> document.problem(place, "soft must be true or false."));
        var own = new Constraint(
                name,
                together,
                wish.has("key") ? by + ":" + wish.get("key").asText() : by,
                soft,
                new ArrayList<>(),
                document.where(place));
        Constraint group = constraints.computeIfAbsent(name, unused -> own);
        if (group.together() != together || !group.level().equals(own.level()) || group.soft() != soft) {
            throw document.problem(
                    place,
                    "the group %s is described otherwise at %s. Its members must agree."
                            .formatted(name, group.where()));
        }
        if (!group.members().contains(resource)) {
            group.members().add(resource);
        }
    }

    private Component component(String name, JsonNode given, String place) throws BadInput {
        document.expect(
                given, place, "a component", List.of("needs", "provides", "secrets", "start", "env", "timeout"));
        JsonNode start = given.path("start");
        if (!start.isTextual() && Deferred.isKnown(start)) {
            throw document.problem(place, "the component " + name + " needs start, a script.");
        }
        var needs = new TreeMap<String, Integer>();
        for (JsonNode need : Document.list(given.path("needs"))) {
            if (need.isObject()) {
                document.expect(need, place + "/needs", "a need", List.of("value", "count"));
                if (need.has("count") && need.get("count").asInt() < 1) {
                    throw document.problem(place + "/needs", "count must be 1 or more.");
                }
            }
            needs.put(
                    name(need.isObject() ? need.path("value") : need, place + "/needs"),
                    need.path("count").asInt(Component.ALL));
        }
        List<String> secrets = names(given.path("secrets"), place + "/secrets");
        var provides = Stream.concat(names(given.path("provides"), place + "/provides").stream(), secrets.stream())
                .distinct()
                .toList();
        ObjectNode env = JSON.objectNode().setAll(document.mapping(given.path("env"), place + "/env", "env"));
        for (var variable : env.properties()) {
            if (!variable.getKey().matches("(?!PATH$|TIERCEL_)[A-Za-z_]\\w{0,62}")
                    || needs.containsKey(variable.getKey())) {
                throw document.problem(
                        place + "/env",
                        variable.getKey() + " must be a name for a variable, and not PATH or that of a need.");
            }
        }
        return new Component(
                name,
                needs,
                provides,
                secrets,
                start,
                env,
                timeout(given.path("timeout"), place).toSeconds());
    }

    private Duration timeout(JsonNode given, String place) throws BadInput {
        try {
            return given.isMissingNode() ? USUAL_TIMEOUT : Durations.parse(given.asText(), Duration.ofDays(7));
        } catch (BadInput e) {
            throw document.problem(place + "/timeout", "timeout " + e.getMessage());
        }
    }

    private List<String> names(JsonNode given, String place) throws BadInput {
        var names = new ArrayList<String>();
        for (JsonNode item : Document.list(given)) {
            names.add(name(item, place));
        }
        return names;
    }

    private String name(JsonNode given, String place) throws BadInput {
        if (!NAME.matcher(given.asText()).matches()) {
            throw document.problem(
                    place, "'" + given.asText() + "' must be a name of lower-case letters, digits and underscores.");
        }
        return given.asText();
    }

    /** Refuses software that could never all start. */
    void checkOrder(List<Part> parts) throws BadInput {
        var graph = new SoftwareGraph(parts);
        var waiting = new LinkedHashMap<>(graph.components());
        for (var component : waiting.entrySet()) {
            for (var need : component.getValue().needs().entrySet()) {
                int providers = graph.providers(need.getKey()).size();
                if (providers < Math.max(1, need.getValue())) {
                    throw document.problem(
                            places.get(component.getKey()) + "/needs",
                            providers == 0
                                    ? "%s needs %s, which nobody provides.".formatted(component.getKey(), need.getKey())
                                    : "%s waits for %d providers of %s, and there are %d."
                                            .formatted(component.getKey(), need.getValue(), need.getKey(), providers));
                }
            }
        }
        Predicate<Component> canStart =
                component -> graph.canHave(component, provider -> !waiting.containsKey(provider));
        for (int before = -1; before != waiting.size(); ) {
            before = waiting.size();
            waiting.values().removeIf(canStart);
        }
        if (!waiting.isEmpty()) {
            List<String> circle = Circle.from(
                    waiting.keySet().iterator().next(),
                    id -> requireNonNull(waiting.get(id)).needs().keySet().stream()
                            .flatMap(value -> graph.providers(value).stream())
                            .filter(waiting::containsKey)
                            .findFirst()
                            .orElseThrow());
            throw document.problem(
                    places.get(circle.get(0)) + "/needs",
                    "these components wait for each other: " + String.join(" → ", circle) + ".");
        }
    }
}
