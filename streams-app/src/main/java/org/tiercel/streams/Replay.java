package org.tiercel.streams;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TopologyTestDriver;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Topic;
import org.tiercel.core.Event;
import org.tiercel.core.Finding;
import org.tiercel.rules.Limits;

/** Runs recorded events through the real topology, with no broker. */
public final class Replay {
    private static final Kafka KAFKA = new Kafka("unused:9092", "replay");
    private static final Duration TICK = Duration.ofSeconds(1);

    private Replay() {}

    /**
     * After the last event, time runs on until every deadline has passed.
     *
     * @param events in order of time
     * @return each finding as it last stood, in the order of their opening
     */
    public static List<Finding> findings(List<Event> events, Limits limits, Path stateFolder) {
        var config = new Properties();
        config.put(StreamsConfig.APPLICATION_ID_CONFIG, KAFKA.prefix());
        config.put(StreamsConfig.STATE_DIR_CONFIG, stateFolder.toString());
        try (var driver = new TopologyTestDriver(Detection.topology(KAFKA, limits, at -> {}), config)) {
            var input = driver.createInputTopic(
                    KAFKA.name(Topic.EVENTS),
                    new StringSerializer(),
                    Topic.EVENTS.wire().serde().serializer());
            Instant clock = Instant.MIN;
            for (int i = 0; i < events.size(); i++) {
                Event event = events.get(i);
                input.pipeInput(event);
                if (clock.isBefore(event.at())) {
                    clock = event.at().truncatedTo(ChronoUnit.SECONDS).plus(TICK);
                }
                Instant quiet = event.at().plus(limits.longestWait());
                Instant next = i + 1 < events.size() ? events.get(i + 1).at() : quiet;
                for (; clock.isBefore(next) && clock.isBefore(quiet); clock = clock.plus(TICK)) {
                    input.pipeInput(new Event.Tick(clock, List.of()));
                }
            }
            var latest = new LinkedHashMap<String, Finding>();
            driver.createOutputTopic(
                            KAFKA.name(Topic.FINDINGS),
                            new StringDeserializer(),
                            Topic.FINDINGS.wire().serde().deserializer())
                    .readValuesToList()
                    .forEach(change -> latest.put(change.finding().id(), change.finding()));
            return List.copyOf(latest.values());
        }
    }
}
