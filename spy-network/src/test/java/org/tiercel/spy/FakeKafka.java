package org.tiercel.spy;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.NetworkException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.tiercel.bus.Topic;
import org.tiercel.bus.spy.Pass;
import org.tiercel.core.spy.Report;
import org.tiercel.spy.link.Clients;

/** A broker at one address, which a test can take away or move. */
final class FakeKafka implements Clients {
    final List<Report> reports = new CopyOnWriteArrayList<>();
    final AtomicInteger failedSends = new AtomicInteger();
    final AtomicBoolean poisonNextProducer = new AtomicBoolean();
    volatile String address = "127.0.0.1:1";
    volatile boolean away;

    private final List<Map.Entry<String, byte[]>> orders = new CopyOnWriteArrayList<>();

    void order(String host, byte[] sealed) {
        orders.add(Map.entry(host, sealed));
    }

    <T extends Report> List<T> all(Class<T> type) {
        return reports.stream().filter(type::isInstance).map(type::cast).toList();
    }

    List<Report.Entry> entries() {
        return all(Report.Batch.class).stream()
                .flatMap(batch -> batch.entries().stream())
                .toList();
    }

    private boolean reachableBy(Pass pass) {
        return !away && pass.kafka().bootstrapServers().equals(address);
    }

    @Override
    public Producer<String, byte[]> producer(Pass pass) {
        boolean poisoned = poisonNextProducer.getAndSet(false);
        return new MockProducer<>(true, null, new StringSerializer(), new ByteArraySerializer()) {
            @Override
            public synchronized Future<RecordMetadata> send(ProducerRecord<String, byte[]> record) {
                if (poisoned || !reachableBy(pass)) {
                    failedSends.incrementAndGet();
                    return CompletableFuture.failedFuture(
                            poisoned ? new IllegalStateException("fatal") : new NetworkException("away"));
                }
                assertThat(List.of(record.topic(), record.partition(), record.key()))
                        .isEqualTo(List.of("test.reports", 0, pass.key().host()));
                reports.add(pass.key().openReport(record.value()).orElseThrow());
                return CompletableFuture.completedFuture(null);
            }
        };
    }

    @Override
    public Consumer<String, byte[]> consumer(Pass pass) {
        var partition = pass.kafka().partition(Topic.ORDERS);
        var consumer = new MockConsumer<String, byte[]>("latest") {
            @Override
            public synchronized ConsumerRecords<String, byte[]> poll(Duration timeout) {
                for (int at = (int) position(partition); reachableBy(pass) && at < orders.size(); at++) {
                    var order = orders.get(at);
                    addRecord(new ConsumerRecord<>(partition.topic(), 0, at, order.getKey(), order.getValue()));
                }
                try {
                    Thread.sleep(5);
                } catch (InterruptedException e) {
                    throw new InterruptException(e);
                }
                return super.poll(timeout);
            }
        };
        consumer.updateEndOffsets(Map.of(partition, (long) orders.size()));
        return consumer;
    }
}
