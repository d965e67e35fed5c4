package org.tiercel.streams;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TestInputTopic;
import org.apache.kafka.streams.TopologyTestDriver;
import org.jspecify.annotations.Nullable;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Topic;
import org.tiercel.core.Event;
import org.tiercel.core.Finding;
import org.tiercel.core.RequestTrace;
import org.tiercel.rules.Limits;

/**
 * Runs recorded events through the real topology, with no broker. The clock ticks often only while some request
 * may yet pass a deadline. Otherwise its ticks thin out after each step of a request, so quiet days cost nothing.
 */
public final class Replay {
    private static final Kafka KAFKA = new Kafka("unused:9092", "replay");
    private static final Duration TICK = Duration.ofSeconds(1);

    /** In a long silence, a finding opens late by about this fraction of it. */
    private static final int COARSEST = 200;

    private final TopologyTestDriver driver;
    private final TestInputTopic<String, Event> input;
    private final Duration longestWait;
    private final Map<String, Finding> findings = new LinkedHashMap<>();

    /** When each running request, by the key of its trace, will have passed every deadline. */
    private final Map<String, Instant> running = new HashMap<>();

    private Instant progressAt = Instant.MIN;
    private Instant nextTick = Instant.MAX;

    private Replay(TopologyTestDriver driver, Limits limits) {
        this.driver = driver;
        longestWait = limits.longestWait();
        input = driver.createInputTopic(
                KAFKA.name(Topic.EVENTS),
                new StringSerializer(),
                Topic.EVENTS.wire().serde().serializer());
    }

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
            var replay = new Replay(driver, limits);
            events.forEach(replay::play);
            replay.tickUntil(Instant.MAX);
            return List.copyOf(replay.findings.values());
        }
    }

    private void play(Event event) {
        tickUntil(event.at());
        feed(event);
        if (event instanceof Event.Progress || event instanceof Event.VolumeStep) {
            progressAt = event.at();
            nextTick = progressAt.truncatedTo(ChronoUnit.SECONDS).plus(TICK);
        }
    }

    private void tickUntil(Instant end) {
        while (nextTick.isBefore(end)) {
            Instant now = nextTick;
            feed(new Event.Tick(now, List.of()));
            running.values().removeIf(now::isAfter);
            Duration quiet = Duration.between(progressAt, now);
            if (!running.isEmpty()) {
                nextTick = now.plusSeconds(Math.max(1, quiet.toSeconds() / COARSEST));
            } else if (quiet.compareTo(longestWait) < 0) {
                // One request's step can be news of an old one, which then needs a second look.
                nextTick = now.plusSeconds(quiet.toSeconds() + 1);
            } else {
                nextTick = Instant.MAX;
            }
        }
    }

    /** Empties every topic, since the driver would keep all that was ever written. */
    private void feed(Event event) {
        input.pipeInput(event);
        for (String topic : driver.producedTopicNames()) {
            var output = driver.createOutputTopic(topic, new StringDeserializer(), new ByteArrayDeserializer());
            for (var record : output.readKeyValuesToList()) {
                if (topic.equals(KAFKA.name(Topic.FINDINGS))) {
                    findings.put(
                            record.key, Topic.FINDINGS.wire().read(record.value).finding());
                } else if (topic.equals(KAFKA.name(Topic.REQUESTS))) {
                    follow(record.key, record.value, event.at());
                }
            }
        }
    }

    private void follow(String key, byte @Nullable [] trace, Instant now) {
        if (trace != null && Topic.REQUESTS.wire().read(trace).state() == RequestTrace.State.RUNNING) {
            running.put(key, now.plus(longestWait));
        } else {
            running.remove(key);
        }
    }
}
