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
    private final String servers;
    private final List<Event> events;
    private int runs;

    private TopologyBenchmark(Path folder, String servers, List<Event> events) {
        this.folder = folder;
        this.servers = servers;
        this.events = events;
    }

    public static void main(String[] arguments) throws Exception {
        Path folder = Path.of(arguments[0]);
        var events = EventMix.of(Integer.parseInt(arguments[1]), Integer.parseInt(arguments[2]));
        System.err.println(events.stream()
                .collect(Collectors.groupingBy(event -> event.getClass().getSimpleName(), Collectors.counting())));
        try (var broker = EmbeddedKafka.start(folder.resolve("kafka"))) {
            var benchmark = new TopologyBenchmark(folder, broker.bootstrapServers(), events);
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
        Kafka kafka = filled();
        var clock = new Stopwatch(events.size());
        var rate = new CompletableFuture<Double>();
        Instant end = events.get(events.size() - 1).at();
        return run(kafka, rate, Detection.topology(kafka, Limits.DEFAULT, tick -> {
            clock.count();
            if (tick.equals(end)) {
                rate.complete(clock.rate(System.nanoTime()));
            }
        }));
    }

    private <T> double copying(Serde<T> serde) throws Exception {
        Kafka kafka = filled();
        var clock = new Stopwatch(events.size());
        var rate = new CompletableFuture<Double>();
        var builder = new StreamsBuilder();
        builder.stream(kafka.name(Topic.EVENTS), Consumed.with(Serdes.String(), serde))
                .peek((key, value) -> {
                    if (clock.count() == events.size()) {
                        rate.complete(clock.rate(System.nanoTime()));
                    }
                })
                .to(kafka.name(Topic.COMMANDS), Produced.with(Serdes.String(), serde));
        return run(kafka, rate, builder.build());
    }

    private Kafka filled() throws Exception {
        var kafka = new Kafka(servers, "run" + ++runs);
        kafka.createTopics();
        try (var publisher = new Publisher(kafka)) {
            publisher.to(Topic.EVENTS).publish(events);
        }
        return kafka;
    }

    private double run(Kafka kafka, CompletableFuture<Double> rate, Topology topology) throws Exception {
        try (var streams = new KafkaStreams(topology, StreamsApp.config(kafka, folder.resolve("streams"), "node"))) {
            streams.start();
            return rate.get(10, TimeUnit.MINUTES);
        }
    }
}
