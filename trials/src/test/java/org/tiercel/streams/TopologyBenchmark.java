package org.tiercel.streams;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;
import org.tiercel.app.embedded.EmbeddedKafka;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Publisher;
import org.tiercel.bus.Topic;
import org.tiercel.core.Event;
import org.tiercel.rules.Limits;
import org.tiercel.trials.Rounds;
import org.tiercel.trials.Stopwatch;

/** Each contender works through a full topic, with the service's settings. Arguments: a folder, hosts, seconds, rounds. */
public final class TopologyBenchmark {
    private final Path folder;
    private final Kafka kafka;
    private final int count;
    private final Instant end;
    private int runs;

    private TopologyBenchmark(Path folder, Kafka kafka, List<Event> events) throws Exception {
        this.folder = folder;
        this.kafka = kafka;
        count = events.size();
        end = events.get(count - 1).at();
        System.err.println(events.stream()
                .collect(Collectors.groupingBy(event -> event.getClass().getSimpleName(), Collectors.counting())));
        kafka.createTopics();
        try (var publisher = new Publisher(kafka)) {
            publisher.to(Topic.EVENTS).publish(events);
        }
    }

    public static void main(String[] arguments) throws Exception {
        Path folder = Path.of(arguments[0]);
        try (var broker = EmbeddedKafka.start(folder.resolve("kafka"))) {
            var benchmark = new TopologyBenchmark(
                    folder,
                    new Kafka(broker.bootstrapServers(), "benchmark"),
                    EventMix.of(Integer.parseInt(arguments[1]), Integer.parseInt(arguments[2])));
            Rounds.play(
                    Integer.parseInt(arguments[3]),
                    Map.of(
                            "figure",
                            benchmark::detecting,
                            "baseline",
                            () -> benchmark.copying(Serdes.ByteArray()),
                            "decoding",
                            () -> benchmark.copying(Topic.EVENTS.wire().serde())));
        }
    }

    private double detecting() throws Exception {
        var clock = new Stopwatch(count);
        var rate = new CompletableFuture<Double>();
        return run(rate, Detection.topology(kafka, Limits.DEFAULT, tick -> {
            clock.count();
            if (tick.equals(end)) {
                rate.complete(clock.rate(System.nanoTime()));
            }
        }));
    }

    private <T> double copying(Serde<T> serde) throws Exception {
        var clock = new Stopwatch(count);
        var rate = new CompletableFuture<Double>();
        var builder = new StreamsBuilder();
        builder.stream(kafka.name(Topic.EVENTS), Consumed.with(Serdes.String(), serde))
                .peek((key, value) -> {
                    if (clock.count() == count) {
                        rate.complete(clock.rate(System.nanoTime()));
                    }
                })
                .to(kafka.name(Topic.COMMANDS), Produced.with(Serdes.String(), serde));
        return run(rate, builder.build());
    }

    /** As an application of its own, with no state and no offset. */
    private double run(CompletableFuture<Double> rate, Topology topology) throws Exception {
        var config = StreamsApp.config(kafka, folder.resolve("streams"), "node");
        config.put(StreamsConfig.APPLICATION_ID_CONFIG, "run" + ++runs);
        try (var streams = new KafkaStreams(topology, config)) {
            streams.start();
            return rate.get(10, TimeUnit.MINUTES);
        }
    }
}
