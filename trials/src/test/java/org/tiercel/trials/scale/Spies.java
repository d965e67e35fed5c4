package org.tiercel.trials.scale;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Topic;
import org.tiercel.bus.spy.TrustFolder;
import org.tiercel.core.BadInput;
import org.tiercel.core.Worker;
import org.tiercel.core.spy.LocalDoor;
import org.tiercel.core.spy.Report;
import org.tiercel.simulator.SimulatedCloud;

/** A spy on each compute, each with its own key and a beat a second. They share one producer and one consumer. */
final class Spies implements AutoCloseable {
    final Kafka kafka;

    /** Those that Kafka has taken. */
    final LongAdder beats = new LongAdder();

    final LongAdder orders = new LongAdder();

    private final KafkaProducer<String, byte[]> producer;
    private final Consumer<String, byte[]> consumer;
    private final List<Spy> all = new ArrayList<>();
    private final Map<String, Spy> byHost = new HashMap<>();
    private final Queue<Spy> withNews = new ConcurrentLinkedQueue<>();
    private final List<Worker> workers;
    private final long began = System.nanoTime();
    private long turn;

    Spies(SimulatedCloud cloud, int hosts, LocalDoor door) throws BadInput {
        kafka = new Kafka(door.bootstrapServers(), door.prefix());
        var keys = TrustFolder.read(Path.of(door.trustDir())).keys();
        for (int number = 1; number <= hosts; number++) {
            var spy = new Spy(keys.of("compute-" + number).orElseThrow(), number);
            all.add(spy);
            byHost.put(spy.key.host(), spy);
        }
        cloud.watchGuests((serverId, host, runs) -> {
            if (of(host).guest(serverId, runs)) {
                withNews.add(of(host));
            }
        });
        var config = kafka.producerConfig();
        config.put(ProducerConfig.CLIENT_ID_CONFIG, "simulated spies");
        config.put(ProducerConfig.BATCH_SIZE_CONFIG, 256 << 10);
        config.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, false);
        config.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, 1000);
        config.put(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, 5000);
        config.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, 5000);
        producer = new KafkaProducer<>(config, new StringSerializer(), new ByteArraySerializer());
        consumer = kafka.consumer(null, Topic.ORDERS);
        workers = List.of(
                Worker.start("simulated beats", Duration.ofMillis(10), this::beat),
                Worker.start("simulated orders", Duration.ZERO, this::obey));
    }

    Spy of(String host) {
        return byHost.get(host);
    }

    /** The hosts' turns are spread evenly over each second. After a stall, each beats once. */
    private void beat() {
        long due = (System.nanoTime() - began) / 1000 * all.size() / 1_000_000;
        for (turn = Math.max(turn, due - all.size());
                turn < due && !Thread.currentThread().isInterrupted();
                turn++) {
            Spy spy = all.get((int) (turn % all.size()));
            deliver(spy);
            send(spy, spy.beat(), beats::increment);
        }
        for (Spy spy = withNews.poll(); spy != null; spy = withNews.poll()) {
            deliver(spy);
        }
    }

    /** Sends what its log holds that Kafka has not taken. */
    void deliver(Spy spy) {
        spy.batch().ifPresent(batch -> send(spy, batch, () -> spy.acknowledged(batch)));
    }

    private void obey() {
        for (var record : consumer.poll(Duration.ofSeconds(1))) {
            orders.increment();
            Spy spy = of(record.key());
            spy.key.openOrder(record.value()).flatMap(spy::obey).ifPresent(answer -> send(spy, answer, () -> {}));
        }
    }

    private void send(Spy spy, Report report, Runnable taken) {
        var record = new ProducerRecord<>(kafka.name(Topic.REPORTS), 0, spy.key.host(), spy.key.seal(report));
        var unused = producer.send(record, (stored, failure) -> {
            if (failure == null) {
                taken.run();
            }
        });
    }

    @Override
    public void close() {
        workers.forEach(Worker::close);
        consumer.close(CloseOptions.timeout(Duration.ZERO));
        producer.close(Duration.ZERO);
    }
}
