package org.tiercel.stacks.template;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.tiercel.stacks.template.Document.JSON;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.tiercel.core.BadInput;
import org.tiercel.core.stack.Stacks;

/** Reads HOT or CloudFormation, and refuses, with its line, whatever could not be made as it is written. */
public final class TemplateReader {
    private static final int MOST_RESOURCES = 2000;
    private static final String CFN_INIT = "AWS::CloudFormation::Init";
    private static final List<String> HEADINGS = List.of(
            "heat_template_version",
            "AWSTemplateFormatVersion",
            "HeatTemplateFormatVersion",
            "description",
            "Description");

    /** @param plain the same for Heat, with its parameters, conditions and annotations worked out */
    public record Read(Template template, Dialect dialect, ObjectNode plain) {}

    private final Document document;
    private final Dialect dialect;
    private final Annotations annotations;
    private final ObjectNode plain = JSON.objectNode();
    private final Map<String, Part> parts = new LinkedHashMap<>();

    private TemplateReader(Document document) {
        this.document = document;
        dialect = document.root().has("heat_template_version") ? Dialect.HOT : Dialect.CLOUDFORMATION;
        annotations = new Annotations(document);
    }

    public static Read read(String stack, Stacks.Source source) throws BadInput {
        return new TemplateReader(new Document(source.file(), source.template())).readFor(stack, source);
    }

    private Read readFor(String stack, Stacks.Source source) throws BadInput {
        JsonNode root = document.root();
        if (!root.has(dialect.key("resources"))) {
            throw document.problem("", "a template has heat_template_version and resources, or Resources.");
        }
        document.expect(
                root,
                "",
                "a template",
                Stream.concat(
                                HEADINGS.stream(),
                                dialect
                                        .keys(
                                                "parameters",
                                                "parameter_groups",
                                                "mappings",
                                                "conditions",
                                                "resources",
                                                "outputs",
                                                "metadata")
                                        .stream())
                        .toList());
        String section = "/" + dialect.key("resources");
        var resources = document.mapping(root.at(section), section, "resources");
        refuseUnsupportedTypes(resources, section);
        HEADINGS.stream().filter(root::has).forEach(key -> plain.set(key, root.get(key)));
        if (HEADINGS.stream().limit(3).noneMatch(root::has)) {
            plain.put("AWSTemplateFormatVersion", "2010-09-09");
        }

        var parameters = new Parameters(document, dialect, source.parameters());
        Stream.of("OS::stack_name", "OS::stack_id", "AWS::StackName", "AWS::StackId")
                .forEach(name -> parameters.values.put(name, JSON.textNode(stack)));
        var evaluator = new Evaluator(document, dialect, parameters.values, source.files());
        for (var entry : resources.entrySet()) {
            String place = section + "/" + entry.getKey();
            document.expect(
                    entry.getValue(),
                    place,
                    "a resource",
                    dialect.keys(
                            "type",
                            "properties",
                            "metadata",
                            "depends_on",
                            "condition",
                            "deletion_policy",
                            "description"));
            if (evaluator.holds(
                    entry.getValue().path(dialect.key("condition")), place + "/" + dialect.key("condition"))) {
                evaluator.resources.put(
                        entry.getKey(),
                        requireNonNull(Types.ALL.get(typeOf(entry.getValue()))).kind());
            }
        }
        for (var entry : resources.entrySet()) {
            if (evaluator.resources.containsKey(entry.getKey())) {
                add(entry.getKey(), entry.getValue(), section + "/" + entry.getKey(), evaluator);
            }
        }
        List<Part> ordered = BuildOrder.of(parts.values());
        annotations.checkOrder(ordered);
        return new Read(
                new Template(
                        ordered,
                        annotations.constraints(),
                        outputs(evaluator),
                        parameters.secrets,
                        annotations.notes()),
                dialect,
                plain);
    }

    private String typeOf(JsonNode resource) {
        return resource.path(dialect.key("type")).asText("a resource with no type");
    }

    private void refuseUnsupportedTypes(Map<String, JsonNode> resources, String section) throws BadInput {
        if (resources.size() > MOST_RESOURCES) {
            throw document.problem(section, "a stack may have up to " + MOST_RESOURCES + " resources.");
        }
        var firstUse = new LinkedHashMap<String, String>();
        resources.forEach((name, resource) -> {
            if (!Types.ALL.containsKey(typeOf(resource))) {
                firstUse.putIfAbsent(typeOf(resource), section + "/" + name + "/" + dialect.key("type"));
            } else if (resource.path(dialect.key("metadata")).has(CFN_INIT)) {
                firstUse.putIfAbsent(CFN_INIT, section + "/" + name + "/" + dialect.key("metadata"));
            }
        });
        if (!firstUse.isEmpty()) {
            throw new BadInput(firstUse.entrySet().stream()
                    .limit(20)
                    .map(use -> document.problem(use.getValue(), "Tiercel does not support " + use.getKey() + ".")
                            .getMessage())
                    .collect(Collectors.joining("\n")));
        }
    }

    private void add(String name, JsonNode resource, String place, Evaluator evaluator) throws BadInput {
        if (!name.matches("\\w[\\w.-]{0,99}")) {
            throw document.problem(
                    place, "a resource's name must be up to 100 letters, digits, dots, dashes and underscores.");
        }
        ObjectNode known = plain.withObjectProperty(dialect.key("resources"))
                .putObject(name)
                .put(dialect.key("type"), typeOf(resource));
        for (String key : dialect.keys("properties", "metadata", "deletion_policy")) {
            if (resource.hasNonNull(key)) {
                known.set(key, evaluator.value(resource.get(key), place + "/" + key));
            }
        }
        String policy =
                known.path(dialect.key("deletion_policy")).asText("delete").toLowerCase(Locale.ROOT);
        if (!policy.matches("delete|retain")) {
            throw document.problem(
                    place + "/" + dialect.key("deletion_policy"), "the deletion policy must be Delete or Retain.");
        }
        var after = new TreeSet<String>();
        for (JsonNode other : Document.list(resource.path(dialect.key("depends_on")))) {
            if (!document.root().get(dialect.key("resources")).has(other.asText())) {
                throw document.problem(
                        place + "/" + dialect.key("depends_on"), "there is no resource " + other.asText() + ".");
            }
            if (evaluator.resources.containsKey(other.asText())) {
                after.add(other.asText());
                known.withArrayProperty(dialect.key("depends_on")).add(other);
            }
        }
        Kind kind = requireNonNull(evaluator.resources.get(name));
        JsonNode annotation =
                known.path(dialect.key("metadata")) instanceof ObjectNode metadata ? metadata.remove("tiercel") : null;
        var components = annotations.read(
                name,
                kind,
                requireNonNullElse(annotation, JSON.missingNode()),
                place + "/" + dialect.key("metadata") + "/tiercel");
        ObjectNode properties = Types.properties(
                document,
                place + "/" + dialect.key("properties"),
                typeOf(resource),
                known.path(dialect.key("properties")));
        for (JsonNode volume : properties.path("volumes")) {
            ObjectNode link = JSON.objectNode()
                    .<ObjectNode>set("server_id", dialect.reference(name))
                    .set("volume_id", volume.get("VolumeId"));
            String device = name + ":" + volume.path("Device").asText();
            parts.put(
                    device,
                    new Part(
                            device,
                            "AWS::EC2::VolumeAttachment",
                            Kind.ATTACHMENT,
                            link.put("device", volume.path("Device").asText()),
                            List.of(),
                            Set.of(),
                            false,
                            document.where(place)));
        }
        properties.remove("volumes");
        parts.put(
                name,
                new Part(
                        name,
                        typeOf(resource),
                        kind,
                        properties,
                        components,
                        after,
                        policy.equals("retain"),
                        document.where(place)));
    }

    private ObjectNode outputs(Evaluator evaluator) throws BadInput {
        ObjectNode outputs = JSON.objectNode();
        String section = "/" + dialect.key("outputs");
        for (var output : document.mapping(document.root().at(section), section, "outputs")
                .entrySet()) {
            String place = section + "/" + output.getKey();
            JsonNode value = output.getValue().path(dialect.key("value"));
            if (value.isMissingNode()) {
                throw document.problem(place, "the output " + output.getKey() + " has no value.");
            }
            if (evaluator.holds(output.getValue().path(dialect.key("condition")), place)) {
                JsonNode known = evaluator.value(value, place + "/" + dialect.key("value"));
                outputs.set(output.getKey(), known.isMissingNode() ? JSON.nullNode() : known);
                plain.withObjectProperty(dialect.key("outputs"))
                        .putObject(output.getKey())
                        .set(dialect.key("value"), outputs.get(output.getKey()));
            }
        }
        return outputs;
    }
}
