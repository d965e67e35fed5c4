package org.tiercel.app.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.app.formats.Running.soon;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.tiercel.app.embedded.EmbeddedZooKeeper;
import org.tiercel.bus.Json;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Topic;
import org.tiercel.bus.Wire;
import org.tiercel.bus.spy.TrustFolder;
import org.tiercel.core.Finding;
import org.tiercel.core.FindingChange;
import org.tiercel.reconciler.Ensemble;
import org.tiercel.reconciler.Stored;
import org.tiercel.spy.log.LogOptions;
import org.tiercel.spy.log.Moment;
import org.tiercel.spy.log.SpyFolder;
import org.tiercel.spy.log.SpyLog;

/** This release opens the data folder of each format so far. Mend the reader, never the fixture. */
class StoredFormatsTest {
    static final Path FIXTURES = Path.of(System.getProperty("tiercel.root"), "app/src/test/formats");

    @TempDir
    Path folder;

    static IntStream formats() {
        return IntStream.rangeClosed(1, Wire.FORMAT);
    }

    @ParameterizedTest(name = "format {0}")
    @MethodSource("formats")
    void allThatItHeldIsThere(int format) throws Exception {
        Path fixture = FIXTURES.resolve(String.valueOf(format));
        JsonNode held = Json.MAPPER.readTree(Files.readString(fixture.resolve("held.json")));
        Running.command("restore", folder, fixture.resolve("data.zip"));

        checkKeys(held);
        checkSpysLog(held);
        checkJournal(held);
        try (var tiercel = new Running(folder)) {
            assertThat(folder.resolve("data/format")).hasContent(String.valueOf(Wire.FORMAT));
            for (String route : List.of("trail", "stacks", "spot/prices", "spot/charges")) {
                soon().ignoreExceptions().untilAsserted(() -> assertHolds(tiercel.items(route), held.get(route)));
            }
            checkTopics(new Kafka(tiercel.service.spyDoor().bootstrapServers(), "tiercel"), held);
            // This cloud has none of the servers. Only detectors that have their old state end the old findings.
            soon().until(() ->
                    tiercel.items("findings?state=open&kind=lost-cast").isEmpty());
            assertThat(tiercel.items("findings").findValuesAsText("id"))
                    .containsAll(held.get("findings").findValuesAsText("id"));
        }
    }

    private void checkKeys(JsonNode held) throws Exception {
        var keys = TrustFolder.read(folder.resolve("data/trust")).keys();
        assertThat(keys.of("compute-1").orElseThrow().password())
                .isEqualTo(held.get("login").asText());
        assertThat(keys.of("compute-2")).isEmpty();
    }

    private void checkSpysLog(JsonNode held) throws Exception {
        try (var spy = SpyFolder.open(folder.resolve("data/spy"))) {
            var log = SpyLog.open(spy, LogOptions.DEFAULT, Moment::now);
            assertThat(log.id()).isEqualTo(held.get("log").asText());
            assertHolds(log.pending(10), held.get("unsent"));
        }
    }

    private void checkJournal(JsonNode held) throws Exception {
        try (var server = EmbeddedZooKeeper.start(folder.resolve("data/zookeeper"));
                var client = new Ensemble(server.connectString(), "tiercel").connect()) {
            client.blockUntilConnected(1, TimeUnit.MINUTES);
            assertHolds(new Stored(client).repairs(), held.get("repairs"));
            assertHolds(new Stored(client).silences(), held.get("silences"));
        }
    }

    /** Every record can be read, and the findings are among them as they were. */
    private static void checkTopics(Kafka kafka, JsonNode held) throws IOException {
        var findings = new ArrayList<Finding>();
        try (var consumer = kafka.consumer(null, Topic.ALL.toArray(Topic[]::new))) {
            var ends = consumer.endOffsets(consumer.assignment());
            soon().pollInSameThread().pollInterval(Duration.ofMillis(1)).until(() -> {
                var records = consumer.poll(Duration.ofMillis(100));
                for (Topic<?> topic : Topic.ALL) {
                    for (var record : records.records(kafka.name(topic))) {
                        if (record.value() != null
                                && topic.wire().read(record.value()) instanceof FindingChange change) {
                            findings.add(change.finding());
                        }
                    }
                }
                return ends.entrySet().stream().allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
            });
        }
        assertHolds(findings, held.get("findings"));
    }

    private static void assertHolds(Object items, JsonNode expected) throws IOException {
        JsonNode found = Json.MAPPER.readTree(Json.MAPPER.writeValueAsBytes(items));
        assertThat(expected)
                .isNotEmpty()
                .allSatisfy(item ->
                        assertThat(found).as("an item like %s", item).anyMatch(candidate -> covers(candidate, item)));
    }

    /** A later release may add fields. */
    private static boolean covers(JsonNode now, JsonNode then) {
        if (then.isArray()) {
            return now.size() == then.size()
                    && IntStream.range(0, then.size()).allMatch(i -> covers(now.path(i), then.get(i)));
        }
        return then.isObject()
                ? then.propertyStream().allMatch(field -> covers(now.path(field.getKey()), field.getValue()))
                : now.equals(then);
    }
}
