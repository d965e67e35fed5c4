package org.tiercel.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.tiercel.bus.Json;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.Layer;
import org.tiercel.core.Operation;
import org.tiercel.core.RequestTrace;
import org.tiercel.core.Silence;
import org.tiercel.core.Subject;
import org.tiercel.core.Trail;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.repair.Steering;
import org.tiercel.core.spot.Price;
import org.tiercel.core.spot.SpotServer;
import org.tiercel.core.spot.Stop;
import org.tiercel.core.spy.LocalDoor;

/** The OpenAPI file and the manual describe the server that exists. */
class OpenApiTest extends ServedApi {
    private JsonNode document;

    @BeforeEach
    void load() throws IOException {
        document = new YAMLMapper().readTree(get("/api/v1/openapi.yaml").body());
        service.findings.add(FakeService.finding("f-1", Finding.Reason.OVERDUE, FakeService.WEB, 1));
        service.findings.add(FakeService.finding("f-2", Finding.Reason.OVERDUE, FakeService.WEB, 2)
                .resolved(FakeService.START, "done"));
        service.repairs.add(FakeService.repair("r-1", "f-1", RepairRecord.State.PROPOSED));
        service.layers.add(new Layer("l-1", "nova-conductor", null, Layer.State.UP, "answers", FakeService.START));
        service.silences.add(new Silence("s-0", "c1", "libvirt", "upgrade", FakeService.START, FakeService.START));
        service.door = Optional.of(new LocalDoor("127.0.0.1:9092", "tiercel", "/data/trust"));
    }

    @Test
    void listsEveryRouteAndParameterAndNoOther() {
        var described = new ArrayList<String>();
        document.get("paths")
                .forEachEntry((path, item) -> item.forEachEntry((method, operation) -> {
                    var query = operation
                            .path("parameters")
                            .valueStream()
                            .map(this::resolve)
                            .filter(parameter -> parameter.get("in").asText().equals("query"))
                            .map(parameter -> parameter.get("name").asText())
                            .toList();
                    described.add(method.toUpperCase(Locale.ROOT) + " " + path + " " + query);
                }));

        assertThat(server.routes())
                .map(route -> route.method() + " " + route.path() + " " + route.parameters())
                .containsExactlyInAnyOrderElementsOf(described);
    }

    @Test
    void describesEveryAnswer() throws IOException {
        assertThat(checkEveryRoute()).containsOnly(200, 201);
    }

    @Test
    void describesTheAnswersOfAServiceInTrouble() throws IOException {
        service.waitingFor = List.of("the bus");
        service.beforeSteering = () -> {
            throw new Steering.Refusal(Steering.Refusal.Why.UNAVAILABLE, "ZooKeeper is away");
        };

        assertThat(checkEveryRoute()).containsOnly(200, 503);
    }

    static Stream<Arguments> constants() {
        return Stream.of(
                Arguments.of("FindingKind", Finding.Kind.class),
                Arguments.of("FindingState", Finding.State.class),
                Arguments.of("LayerState", Layer.State.class),
                Arguments.of("RepairState", RepairRecord.State.class),
                Arguments.of("TrailEntry/properties/action", Trail.Action.class),
                Arguments.of("TrailEntry/properties/outcome", Trail.Outcome.class),
                Arguments.of("SpotState", SpotServer.State.class),
                Arguments.of("SpotServer/properties/stop/properties/stage", Stop.Stage.class),
                Arguments.of("SpotPrice/properties/source", Price.Source.class),
                Arguments.of("RepairMode", RepairMode.class),
                Arguments.of("Subject/properties/type", Subject.Type.class),
                Arguments.of("Evidence/properties/source", Evidence.Source.class),
                Arguments.of("Finding/properties/severity", Finding.Severity.class),
                Arguments.of("Finding/properties/reason", Finding.Reason.class),
                Arguments.of("Finding/properties/operation", Operation.class),
                Arguments.of("Repair/properties/kind", RepairKind.class),
                Arguments.of("Call/properties/act", Act.class),
                Arguments.of("Call/properties/stage", RepairRecord.Call.Stage.class),
                Arguments.of("Trace/properties/operation", Operation.class),
                Arguments.of("Trace/properties/state", RequestTrace.State.class));
    }

    @ParameterizedTest
    @MethodSource("constants")
    void listsEveryConstant(String schema, Class<? extends Enum<?>> type) {
        assertThat(document.at("/components/schemas/" + schema + "/enum")
                        .valueStream()
                        .filter(JsonNode::isTextual))
                .containsExactlyInAnyOrderElementsOf(Json.MAPPER.<JsonNode>valueToTree(type.getEnumConstants()));
    }

    @Test
    void theManualNamesEveryRouteAndMetric() throws IOException {
        String manual = Files.readString(Path.of(System.getProperty("tiercel.root"), "docs/api.md"))
                + Files.readString(Path.of(System.getProperty("tiercel.root"), "docs/metrics.md"));

        var metricNames = get("/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith("# TYPE"))
                .map(line -> line.split(" ", -1)[2]);

        assertThat(server.routes())
                .allSatisfy(route -> assertThat(manual).contains("`" + route.method() + " " + route.path() + "`"));
        assertThat(metricNames)
                .isNotEmpty()
                .allSatisfy(name -> assertThat(manual).contains("`" + name + "`"));
    }

    private List<Integer> checkEveryRoute() throws IOException {
        var statuses = new ArrayList<Integer>();
        for (Route route : server.routes()) {
            String target = route.path()
                    .replace("findings/{id}", "findings/f-1")
                    .replace("repairs/{id}", "repairs/r-1")
                    .replace("silences/{id}", "silences/s-0")
                    .replace("console/{id}", "console/main.js")
                    .replace("{id}", "req-1");
            Answer answer = route.method().name().equals("POST")
                    ? post(target, body(target))
                    : send(route.method().name(), target, "Host: localhost");
            JsonNode responses = document.get("paths")
                    .get(route.path())
                    .get(route.method().name().toLowerCase(Locale.ROOT))
                    .get("responses");
            String status = String.valueOf(answer.status());
            JsonNode content = resolve(responses.get(responses.has(status) ? status : "default"))
                    .get("content");
            assertThat(answer.headers())
                    .containsIgnoringCase(
                            "content-type: " + content.fieldNames().next());
            if (content.has("application/json")) {
                check(target, answer.json(), content.get("application/json").get("schema"));
            }
            statuses.add(answer.status());
        }
        return statuses;
    }

    private static String body(String target) {
        if (target.contains("spot")) {
            return "{\"flavor\": \"small\", \"price\": \"0.081\"}";
        }
        return target.contains("stacks") ? "{\"template\": \"\"}" : "{\"host\": \"c1\", \"for\": \"1h\"}";
    }

    /** Stricter than a validator: a field that the schema leaves out is a fault too. */
    private void check(String place, JsonNode value, JsonNode reference) {
        JsonNode schema = resolve(reference);
        if (value.isNull()) {
            assertThat(schema.path("nullable").asBoolean())
                    .as(place + " is nullable")
                    .isTrue();
            return;
        }
        String type = value.isIntegralNumber() ? "integer" : Words.of(value.getNodeType());
        assertThat(type).as(place).isEqualTo(schema.get("type").asText());
        if (schema.has("enum")) {
            assertThat(schema.get("enum")).as(place).contains(value);
        } else if (value.isArray()) {
            value.forEach(item -> check(place + "[]", item, schema.get("items")));
        } else if (schema.has("additionalProperties")) {
            value.forEachEntry((name, field) -> check(place + "." + name, field, schema.get("additionalProperties")));
        } else if (value.isObject()) {
            assertThat(names(value))
                    .as(place)
                    .hasSameElementsAs(names(schema.get("properties")))
                    .hasSameElementsAs(schema.get("required")
                            .valueStream()
                            .map(JsonNode::asText)
                            .toList());
            value.forEachEntry((name, field) ->
                    check(place + "." + name, field, schema.get("properties").get(name)));
        }
    }

    private static List<String> names(JsonNode object) {
        return object.propertyStream().map(Map.Entry::getKey).toList();
    }

    private JsonNode resolve(JsonNode node) {
        return node.has("$ref") ? document.requiredAt(node.get("$ref").asText().substring(1)) : node;
    }
}
