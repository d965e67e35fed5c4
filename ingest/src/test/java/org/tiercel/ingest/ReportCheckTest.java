package org.tiercel.ingest;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.bus.Json;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Report;
import org.tiercel.core.spy.Watched;

class ReportCheckTest {
    private static final Watched LAYER = new Watched("nova-compute", "b/1", Watched.Condition.RUNNING, "runs", true);
    private static final Report BEAT = new Report.Beat(
            "a",
            "run",
            1,
            1000,
            0,
            List.of("192.0.2.1:9476", "[2001:db8:0:0:0:0:0:1]:9476"),
            "log",
            0,
            List.of(LAYER),
            1,
            List.of("id"));
    private static final Report BATCH = new Report.Batch(
            "a",
            "run",
            1,
            "log",
            List.of(
                    new Report.Entry(1, 0, new Happening.LayerChanged(LAYER)),
                    new Report.Entry(2, 0, new Happening.WorkerDied("nova-api", "killed")),
                    new Report.Entry(3, 0, new Happening.GuestStarted("id")),
                    new Report.Entry(4, 0, new Happening.GuestExited("id", Watched.Condition.CRASHED, "killed")),
                    new Report.Entry(5, 0, new Happening.OrderRefused(Happening.OrderRefused.Why.FORGED, "no seal", 1)),
                    new Report.Entry(7, 0, new Happening.Dropped(1)),
                    new Report.Entry(8, 0, new Happening.Leaving())),
            false);
    private static final Report ANSWER =
            new Report.Answer("a", "run", 1, "id", new Outcome(Outcome.Result.DONE, "", Map.of("server", "busy")));

    @Test
    void soundReportsPass() {
        assertThat(List.of(BEAT, BATCH, ANSWER))
                .allSatisfy(report -> assertThat(ReportCheck.flaw(report)).isEmpty());
    }

    @Test
    void noNullAndNoHugeTextPassesInAnyField() throws Exception {
        int tried = 0;
        for (Report report : List.of(BEAT, BATCH, ANSWER)) {
            JsonNode json = Json.MAPPER.valueToTree(report);
            for (String place : places(json, "").toList()) {
                // The seal covers the host, a beat need not list its guests, and only caps are unmet.
                if (List.of("/host", "/guest_ids", "/outcome/unmet").contains(place) || place.endsWith("/is")) {
                    continue;
                }
                assertThat(flaw(report, place, NullNode.getInstance()))
                        .as(place)
                        .isPresent();
                if (json.at(place).isTextual() && !place.matches(".*/(condition|how|why|result)")) {
                    assertThat(flaw(report, place, Json.MAPPER.valueToTree("x".repeat(5000))))
                            .as(place)
                            .isPresent();
                }
                tried++;
            }
        }
        assertThat(tried).isGreaterThan(40);
    }

    @ParameterizedTest
    @CsvSource({
        "beat, /layers/0/layer, \"a:b\", layer",
        "beat, /layers/0/layer, \"host\", layer",
        "beat, /layers/0/layer, \"spy\", layer",
        "beat, /layers/0/layer, \"a\\nb\", layer",
        "beat, /addresses/0, \"192.0.2.1\", addresses",
        "beat, /addresses/0, \"192.0.2.1:70000\", addresses",
        "beat, /addresses/0, \"http://a:1\", addresses",
        "beat, /every, 0, every",
        "beat, /uptime, 9223372036854775807, uptime",
        "beat, /guest_ids/0, \"../x\", guest_ids",
        "batch, /entries/1/number, 1, number",
        "batch, /entries/0/age, -1, age",
        "batch, /entries/3/what/how, \"running\", how",
        "answer, /outcome/result, \"unknown\", result"
    })
    void aValueOutOfBoundsIsNamed(String kind, String place, String value, String field) throws Exception {
        var report = requireNonNull(
                Map.of("beat", BEAT, "batch", BATCH, "answer", ANSWER).get(kind));

        assertThat(flaw(report, place, Json.MAPPER.readTree(value))).contains(field);
    }

    @Test
    void listsAreBoundedAndNameNoLayerTwice() throws Exception {
        assertThat(flaw(BEAT, "/layers", Json.MAPPER.valueToTree(List.of(LAYER, LAYER))))
                .contains("layers");
        assertThat(flaw(BEAT, "/addresses", Json.MAPPER.valueToTree(Collections.nCopies(17, "a:1"))))
                .contains("addresses");
    }

    /** Every place that holds a text, a list or a record. */
    private static Stream<String> places(JsonNode node, String at) {
        Stream<String> below = node.isArray()
                ? IntStream.range(0, node.size()).boxed().flatMap(i -> places(node.get(i), at + "/" + i))
                : node.properties().stream().flatMap(field -> places(field.getValue(), at + "/" + field.getKey()));
        return at.isEmpty() || node.isNumber() || node.isBoolean() ? below : Stream.concat(Stream.of(at), below);
    }

    private static Optional<String> flaw(Report report, String place, JsonNode value) throws IOException {
        JsonNode json = Json.MAPPER.valueToTree(report);
        var pointer = JsonPointer.compile(place);
        if (json.at(pointer.head()) instanceof ArrayNode list) {
            list.set(pointer.last().getMatchingIndex(), value);
        } else {
            ((ObjectNode) json.at(pointer.head())).set(pointer.last().getMatchingProperty(), value);
        }
        return ReportCheck.flaw(Json.MAPPER.treeToValue(json, Report.class));
    }
}
