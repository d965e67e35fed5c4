package org.tiercel.streams;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Topic;
import org.tiercel.bus.Wire;
import org.tiercel.core.Budget;
import org.tiercel.core.Event;
import org.tiercel.core.Words;
import org.tiercel.rules.Detectors;
import org.tiercel.rules.Effect;
import org.tiercel.rules.Ledger;
import org.tiercel.rules.Limits;

/**
 * The topology: events in; findings, commands, layers and traces out. It has no punctuator. Time comes as events, so
 * however far it lags, no deadline passes before the events that would have met it.
 */
final class Detection extends ContextualProcessor<String, Event, String, byte[]> {
    private static final Logger LOG = LoggerFactory.getLogger(Detection.class);
    private static final Duration BEHIND = Duration.ofSeconds(2);
    private static final String NAME = "detect";
    private static final String STORE = "ledger";
    private static final List<Topic<?>> OUTPUTS =
            List.of(Topic.FINDINGS, Topic.COMMANDS, Topic.LAYERS, Topic.DEADLINES, Topic.REQUESTS);
    private static final Wire<Object> ANY = new Wire<>(Object.class);

    private final Limits limits;
    private final Consumer<Instant> onTick;
    private final Budget complaints = new Budget(10, Duration.ofMinutes(1));
    private @Nullable Detectors detectors;

    private Detection(Limits limits, Consumer<Instant> onTick) {
        this.limits = limits;
        this.onTick = onTick;
    }

    static Topology topology(Kafka kafka, Limits limits, Consumer<Instant> onTick) {
        var strings = Serdes.String();
        var bytes = Serdes.ByteArray();
        var topology = new Topology()
                .addSource(
                        "source",
                        strings.deserializer(),
                        Topic.EVENTS.wire().serde().deserializer(),
                        kafka.name(Topic.EVENTS))
                .addProcessor(NAME, () -> new Detection(limits, onTick), "source")
                .addStateStore(
                        Stores.keyValueStoreBuilder(Stores.inMemoryKeyValueStore(STORE), strings, bytes)
                                // A restart reads it all, so segments close soon, and transactions' markers go soon.
                                .withLoggingEnabled(Map.of(
                                        "segment.bytes",
                                        String.valueOf(4 << 20),
                                        "delete.retention.ms",
                                        String.valueOf(Duration.ofMinutes(30).toMillis()))),
                        NAME)
                .addStateStore(new BeforeCommit.Builder(), NAME);
        OUTPUTS.forEach(topic ->
                topology.addSink(topic.suffix(), kafka.name(topic), strings.serializer(), bytes.serializer(), NAME));
        return topology;
    }

    @Override
    public void init(ProcessorContext<String, byte[]> context) {
        super.init(context);
        KeyValueStore<String, byte[]> store = context.getStateStore(STORE);
        // A row may change many times in a transaction, and is written once.
        var changed = new LinkedHashMap<String, @Nullable Object>();
        context.<BeforeCommit>getStateStore(BeforeCommit.NAME).run(() -> {
            changed.forEach((key, value) -> store.put(key, value == null ? null : stored(key, value)));
            changed.clear();
        });
        var ledger = new Ledger(changed::put);
        try (var rows = store.all()) {
            rows.forEachRemaining(row -> {
                try {
                    ledger.restore(row.key, type -> new Wire<>(type).read(row.value));
                } catch (RuntimeException e) {
                    complain("the stored state " + row.key, e);
                }
            });
        }
        detectors = new Detectors(ledger, limits);
    }

    private byte @Nullable [] stored(String key, Object value) {
        try {
            return ANY.write(value);
        } catch (RuntimeException e) {
            complain("the state " + key, e);
            return null;
        }
    }

    @Override
    public void process(Record<String, Event> record) {
        Event event = record.value();
        List<Effect> effects;
        try {
            effects = requireNonNull(detectors).step(event);
        } catch (RuntimeException e) {
            complain("an event", e);
            return;
        }
        for (Effect effect : effects) {
            if (effect instanceof Effect.Report report) {
                send(record, Topic.FINDINGS, report.change().finding().id(), report.change());
            } else if (effect instanceof Effect.Ask ask) {
                send(record, Topic.COMMANDS, null, ask.command());
            } else if (effect instanceof Effect.ShowLayer show) {
                send(record, Topic.LAYERS, show.id(), show.layer());
            } else if (effect instanceof Effect.ShowDeadline show) {
                send(record, Topic.DEADLINES, show.key(), show.deadline());
            } else if (effect instanceof Effect.ShowTrace show) {
                send(record, Topic.REQUESTS, show.key(), show.trace());
            }
        }
        // Readers see nothing before the transaction ends. While detection is behind, a transaction for each event
        // would only keep it there.
        if (!effects.isEmpty() && context().currentSystemTimeMs() - record.timestamp() < BEHIND.toMillis()) {
            context().commit();
        }
        if (event instanceof Event.Tick) {
            onTick.accept(event.at());
        }
    }

    /** What is observed can be observed again, whereas a topology that fails at the same record for ever sees nothing. */
    private void complain(String what, RuntimeException failure) {
        if (complaints.tryTake()) {
            LOG.error("Detection passed over {}: {}", Words.printable(what), Words.cause(failure));
        }
    }

    private <T> void send(Record<String, Event> cause, Topic<T> topic, @Nullable String key, @Nullable T value) {
        byte[] bytes = value == null ? null : topic.wire().write(value);
        context().forward(new Record<>(key, bytes, cause.timestamp()), topic.suffix());
    }
}
