package org.tiercel.app.demo;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.KafkaSecurity;
import org.tiercel.bus.Topic;
import org.tiercel.bus.spy.TrustFolder;
import org.tiercel.core.BadInput;
import org.tiercel.core.Worker;
import org.tiercel.core.spy.LocalDoor;
import org.tiercel.simulator.SimulatedCloud;

/** The simulated hosts' spies. Their sealed reports and orders go through Kafka, as real ones do. */
final class Fleet implements AutoCloseable {
    static final int COMPUTES = 12;

    private static final String COMPUTE = "nova-compute";
    /** The beats are spread over this many turns, so that they do not all come at once. */
    private static final int TURNS = 10;

    private final SimulatedCloud cloud;
    private final Kafka kafka;
    private final KafkaProducer<String, byte[]> reports;
    private final Consumer<String, byte[]> orders;
    private final Map<String, SimulatedSpy> spies = new LinkedHashMap<>();
    private final List<Worker> workers;
    private int turn;

    Fleet(SimulatedCloud cloud, LocalDoor door, KafkaSecurity security, int storageHosts) throws BadInput {
        this.cloud = cloud;
        kafka = new Kafka(door.bootstrapServers(), door.prefix(), security, null);
        var keys = TrustFolder.read(Path.of(door.trustDir())).keys();
        reports = new KafkaProducer<>(kafka.producerConfig(), new StringSerializer(), new ByteArraySerializer());
        orders = kafka.consumer(null, Topic.ORDERS);
        orders.assign(List.of(kafka.partition(Topic.ORDERS)));
        orders.seek(kafka.partition(Topic.ORDERS), 0);
        add(keys, "controller", List.of("nova-conductor", "nova-scheduler"), false);
        for (int number = 1; number <= COMPUTES; number++) {
            // Only every second host lets Tiercel restart things, so that some crashes last long enough to look at.
            add(keys, "compute-" + number, List.of("libvirt", COMPUTE), number % 2 == 1);
        }
        for (int number = 1; number <= storageHosts; number++) {
            add(keys, "storage-" + number, List.of("ceph-osd"), false);
        }
        workers = List.of(
                Worker.start("simulated beats", SimulatedSpy.BEAT.dividedBy(TURNS), this::beat),
                Worker.start("simulated orders", Duration.ZERO, this::obey));
    }

    void crash(String host) {
        cloud.kill(host);
        requireNonNull(spies.get(host)).crashed(COMPUTE);
    }

    /** Does nothing to a compute that runs. */
    void restart(String host) {
        requireNonNull(spies.get(host)).started(COMPUTE);
        cloud.startService(host);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Tiercel itself reports a spy that is not heard.
    private void add(TrustFolder.Keys keys, String host, List<String> layers, boolean restartable) {
        spies.put(host, new SimulatedSpy(keys.of(host).orElseThrow(), layers, restartable, report -> {
            reports.send(new ProducerRecord<>(kafka.name(Topic.REPORTS), 0, host, report));
        }));
    }

    private void beat() {
        Collection<String> hostsOfGuests = List.copyOf(cloud.guests().values());
        int place = 0;
        for (SimulatedSpy spy : spies.values()) {
            if (place++ % TURNS == turn) {
                spy.beat(Collections.frequency(hostsOfGuests, spy.host()));
            }
        }
        turn = (turn + 1) % TURNS;
    }

    private void obey() {
        for (var order : orders.poll(Duration.ofSeconds(1))) {
            SimulatedSpy spy = spies.get(order.key());
            if (spy != null) {
                spy.obey(order.value(), () -> restart(spy.host()));
            }
        }
    }

    @Override
    public void close() {
        workers.forEach(Worker::close);
        orders.close();
        reports.close(Duration.ZERO);
    }
}
