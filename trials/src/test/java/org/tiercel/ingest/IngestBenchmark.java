package org.tiercel.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.tiercel.app.embedded.EmbeddedKafka;
import org.tiercel.bus.Json;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Outlet;
import org.tiercel.bus.Publisher;
import org.tiercel.bus.Topic;
import org.tiercel.core.Event;
import org.tiercel.core.Subject;
import org.tiercel.core.Worker;
import org.tiercel.oslo.RabbitBroker;
import org.tiercel.oslo.TransportUrl;
import org.tiercel.trials.Recordings;
import org.tiercel.trials.Rounds;
import org.tiercel.trials.Stopwatch;
import org.tiercel.web.Metrics;

/** Each contender empties a queue of real notifications. Arguments: a folder, the URL, messages, rounds, and oslo's listener. */
public final class IngestBenchmark {
    private static final String QUEUE = "tiercel.info";

    private final Connection rabbit;
    private final List<byte[]> bodies = new ArrayList<>();
    private final int count;

    private IngestBenchmark(Connection rabbit, int count) throws Exception {
        this.rabbit = rabbit;
        this.count = count;
        for (JsonNode line : Recordings.lines()) {
            if (line.get("routing_key").asText().endsWith(".info")) {
                bodies.add(Json.bytes(line.get("body")));
            }
        }
        System.err.printf(
                "%d notifications, of %.0f bytes on average%n",
                bodies.size(),
                bodies.stream().mapToInt(body -> body.length).average().orElseThrow());
    }

    public static void main(String[] arguments) throws Exception {
        var factory = new ConnectionFactory();
        factory.setUri(arguments[1].replaceFirst("rabbit", "amqp"));
        var listener = List.of(arguments).subList(4, arguments.length);
        try (var rabbit = factory.newConnection();
                var broker = EmbeddedKafka.start(Path.of(arguments[0]));
                var publisher = publisher(new Kafka(broker.bootstrapServers(), "tiercel"))) {
            var benchmark = new IngestBenchmark(rabbit, Integer.parseInt(arguments[2]));
            Rounds.play(
                    Integer.parseInt(arguments[3]),
                    Map.of(
                            "figure",
                                    () -> benchmark.tiercel(
                                            TransportUrl.parse(arguments[1]), publisher.to(Topic.EVENTS)),
                            "discarding", benchmark::discarding,
                            "baseline", () -> benchmark.oslo(listener)));
        }
    }

    private static Publisher publisher(Kafka kafka) throws Exception {
        kafka.createTopics();
        return new Publisher(kafka);
    }

    private void fill(int messages) throws Exception {
        try (var channel = rabbit.createChannel()) {
            channel.exchangeDeclare("nova", "topic");
            channel.queueDelete(QUEUE);
            channel.queueDeclare(QUEUE, false, false, false, Map.of());
            channel.confirmSelect();
            var properties = new AMQP.BasicProperties.Builder()
                    .contentType("application/json")
                    .contentEncoding("utf-8")
                    .deliveryMode(2)
                    .build();
            for (int number = 0; number < messages; number++) {
                channel.basicPublish("", QUEUE, properties, unique(bodies.get(number % bodies.size()), number));
            }
            channel.waitForConfirmsOrDie(600_000);
        }
    }

    /** oslo drops a message whose id it has just seen. */
    private static byte[] unique(byte[] body, int number) {
        byte[] copy = body.clone();
        int field = new String(body, StandardCharsets.ISO_8859_1).indexOf("_unique_id");
        System.arraycopy(
                HexFormat.of().toHexDigits(number).getBytes(UTF_8),
                0,
                copy,
                field + "_unique_id\\\": \\\"".length(),
                8);
        return copy;
    }

    /** Until the tap vouches that Kafka has everything: the last acknowledgement before its first sight. */
    private double tiercel(TransportUrl url, Outlet<Event> kafka) throws Exception {
        fill(count);
        var clock = new Stopwatch(count);
        var stored = new AtomicLong();
        var done = new CountDownLatch(1);
        Outlet<Event> events = batch -> {
            kafka.publish(batch);
            if (batch.stream().anyMatch(event -> !(event instanceof Event.Sight))) {
                stored.set(System.nanoTime());
            } else if (batch.stream().anyMatch(event -> ((Event.Sight) event).problem() == null) && clock.isOver()) {
                done.countDown();
            }
        };
        var tap = new Tap(
                new RabbitBroker(url, new RabbitBroker.Options(null, false)),
                new BusOptions("nova", "tiercel", false, true, Duration.ofSeconds(5), 1, "openstack"),
                events,
                new Lookout(new Subject(Subject.Type.BUS, "bus", "the bus"), events),
                new Roster(),
                new Metrics(),
                (delivery, read) -> clock.count());
        try (var unused = Worker.start("tap", Duration.ofHours(1), tap::run)) {
            await(done);
        }
        return clock.rate(stored.get());
    }

    /** With a prefetch that does not hold it back. */
    private double discarding() throws Exception {
        fill(count);
        var clock = new Stopwatch(count);
        var done = new CountDownLatch(1);
        try (var channel = rabbit.createChannel()) {
            channel.basicQos(1000);
            channel.basicConsume(
                    QUEUE,
                    false,
                    (tag, message) -> {
                        if (clock.count() % 100 == 0) {
                            channel.basicAck(message.getEnvelope().getDeliveryTag(), true);
                        }
                        if (clock.isOver()) {
                            done.countDown();
                        }
                    },
                    tag -> {});
            await(done);
            return clock.rate(System.nanoTime());
        }
    }

    private double oslo(List<String> listener) throws Exception {
        fill(count / 5);
        var command = new ArrayList<>(listener);
        command.add(String.valueOf(count / 5));
        var process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        return Double.parseDouble(new String(process.getInputStream().readAllBytes(), UTF_8));
    }

    private static void await(CountDownLatch done) throws InterruptedException {
        if (!done.await(10, TimeUnit.MINUTES)) {
            throw new IllegalStateException("the queue was not emptied");
        }
    }
}
