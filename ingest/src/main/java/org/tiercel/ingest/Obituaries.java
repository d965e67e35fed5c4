package org.tiercel.ingest;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Topic;
import org.tiercel.bus.spy.TrustFolder;
import org.tiercel.core.BadInput;
import org.tiercel.core.Worker;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Report;
import org.tiercel.core.spy.Watched;

/**
 * Reads the spies' reports for the exit of a few given processes. A standby cannot wait for the detectors to tell it
 * that the leader has died, since it is the leader that feeds them.
 */
public final class Obituaries implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(250);

    @FunctionalInterface
    public interface Listener {
        /** May be told of one exit several times. */
        void exited(String process) throws Exception;
    }

    private final TrustFolder trust;
    private final Worker worker;

    /** @param awaited processes by their hosts; while there are none, nothing is read */
    public Obituaries(Kafka kafka, TrustFolder trust, Supplier<Map<String, Set<String>>> awaited, Listener listener) {
        this.trust = trust;
        worker = Worker.start("listening for the leader's exit", POLL, () -> {
            if (!awaited.get().isEmpty()) {
                read(kafka, awaited, listener);
            }
        });
    }

    private void read(Kafka kafka, Supplier<Map<String, Set<String>>> awaited, Listener listener) throws Exception {
        var consumer = ReportReader.consumer(kafka);
        try {
            var partitions = List.of(kafka.partition(Topic.REPORTS));
            consumer.assign(partitions);
            consumer.seekToEnd(partitions);
            for (var hosts = awaited.get(); !hosts.isEmpty(); hosts = awaited.get()) {
                for (var record : consumer.poll(POLL)) {
                    var processes = record.key() == null ? null : hosts.get(record.key());
                    if (processes != null) {
                        for (String process : exitsIn(record)) {
                            if (processes.contains(process)) {
                                listener.exited(process);
                            }
                        }
                    }
                }
            }
        } finally {
            Thread.interrupted(); // A consumer does not close on an interrupted thread.
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    private List<String> exitsIn(ConsumerRecord<String, byte[]> record) throws BadInput {
        byte[] sealed = record.value();
        if (sealed == null || sealed.length > ReportCheck.MAX_BYTES) {
            return List.of();
        }
        return trust
                .keys()
                .of(record.key())
                .flatMap(key -> key.openReport(sealed))
                .filter(report -> ReportCheck.flaw(report).isEmpty())
                .stream()
                .flatMap(Obituaries::layersIn)
                .filter(layer -> layer.condition().died() || layer.condition() == Watched.Condition.STOPPED)
                .map(Watched::process)
                .toList();
    }

    private static Stream<Watched> layersIn(Report report) {
        if (report instanceof Report.Batch batch) {
            return batch.entries().stream()
                    .flatMap(entry -> entry.what() instanceof Happening.LayerChanged change
                            ? Stream.of(change.now())
                            : Stream.of());
        }
        return report instanceof Report.Beat beat ? beat.layers().stream() : Stream.of();
    }

    @Override
    public void close() {
        worker.close();
    }
}
