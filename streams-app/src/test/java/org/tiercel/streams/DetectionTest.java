package org.tiercel.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TopologyTestDriver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Topic;
import org.tiercel.core.Event;
import org.tiercel.core.Subject;
import org.tiercel.rules.Limits;

class DetectionTest {
    private static final Kafka KAFKA = new Kafka("unused:9092", "test");
    private static final Instant AT = Instant.parse("2026-01-01T00:00:00Z");

    @Test
    void passesOverAnEventThatItCannotUseAndGoesOn(@TempDir Path folder) {
        var config = new Properties();
        config.put(StreamsConfig.APPLICATION_ID_CONFIG, KAFKA.prefix());
        config.put(StreamsConfig.STATE_DIR_CONFIG, folder.toString());
        var ticks = new ArrayList<Instant>();
        try (var driver = new TopologyTestDriver(Detection.topology(KAFKA, Limits.DEFAULT, ticks::add), config)) {
            var input = driver.createInputTopic(
                    KAFKA.name(Topic.EVENTS), new StringSerializer(), new ByteArraySerializer());
            var wire = Topic.EVENTS.wire();

            input.pipeInput("tombstone", (byte[]) null);
            input.pipeInput("{\"format\": 1, \"value\": {\"is\": \"probe\"}}".getBytes(UTF_8));
            input.pipeInput(
                    wire.write(new Event.Sight(AT, new Subject(Subject.Type.BUS, "b", "the bus"), AT, "refused")));
            input.pipeInput(wire.write(new Event.Tick(AT, List.of("b"))));

            var findings = driver.createOutputTopic(
                    KAFKA.name(Topic.FINDINGS),
                    new StringDeserializer(),
                    Topic.FINDINGS.wire().serde().deserializer());
            assertThat(findings.readValuesToList())
                    .extracting(change -> change.finding().cause())
                    .containsExactly("refused");
            assertThat(ticks).containsExactly(AT);
        }
    }

    /** The driver commits after each record. Should Streams stop calling {@link BeforeCommit}, this fails. */
    @Test
    void theLedgerIsLoggedInTheTransactionOfItsFinding(@TempDir Path folder) {
        var config = new Properties();
        config.put(StreamsConfig.APPLICATION_ID_CONFIG, KAFKA.prefix());
        config.put(StreamsConfig.STATE_DIR_CONFIG, folder.toString());
        config.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
        try (var driver = new TopologyTestDriver(Detection.topology(KAFKA, Limits.DEFAULT, tick -> {}), config)) {
            var input = driver.createInputTopic(
                    KAFKA.name(Topic.EVENTS),
                    new StringSerializer(),
                    Topic.EVENTS.wire().serde().serializer());
            var log = driver.createOutputTopic(
                    "test-ledger-changelog", new StringDeserializer(), new StringDeserializer());
            var bus = new Subject(Subject.Type.BUS, "b", "the bus");

            input.pipeInput(new Event.Sight(AT, bus, AT, "refused"));
            assertThat(log.readKeyValuesToMap().get("finding/bus/b")).contains("refused");

            input.pipeInput(new Event.Sight(AT.plusSeconds(1), bus, AT, null));
            assertThat(log.readKeyValuesToMap()).containsOnlyKeys("sight/b");

            input.pipeInput(new Event.Tick(AT.plusSeconds(1), List.of("b")));
            assertThat(log.readKeyValuesToMap()).containsEntry("finding/bus/b", null);
        }
    }
}
