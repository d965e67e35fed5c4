package org.tiercel.ingest;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Publisher;
import org.tiercel.bus.Topic;
import org.tiercel.bus.spy.TrustFolder;
import org.tiercel.core.BadInput;
import org.tiercel.core.Budget;
import org.tiercel.core.Command;
import org.tiercel.core.Counter;
import org.tiercel.core.Event;
import org.tiercel.core.Meters;
import org.tiercel.core.Words;
import org.tiercel.core.spy.Order;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Report;

/** Seals and sends orders, and matches the answers to them. No caller waits for Kafka. */
final class Orders implements AutoCloseable {
    private static final Duration ACT_LIFE = Duration.ofSeconds(10);
    private static final Duration RESTART_ANSWER = Duration.ofSeconds(90);
    private static final Duration CAP_ANSWER = Duration.ofSeconds(15);
    private static final Duration PROBE_LIFE = Duration.ofSeconds(3);
    private static final Duration PROBE_ANSWER = Duration.ofSeconds(30);
    private static final Duration GREETING_LIFE = Duration.ofSeconds(30);
    private static final Duration STALE_COMMAND = Duration.ofSeconds(3);
    private static final int MAX_OPEN = 10_000;
    private static final Outcome UNANSWERED_PROBE = unanswered(PROBE_ANSWER);

    /** @param sendBy by the clock that never jumps; an order that would arrive expired only alarms its spy */
    private record Open(Order order, Instant askedAt, long sendBy, CompletableFuture<Outcome> outcome) {}

    private final Kafka kafka;
    private final TrustFolder trust;
    private final Pulses pulses;
    private final LongSupplier epoch;
    private final Meters meters;
    private final Map<String, Open> unanswered = new ConcurrentHashMap<>();
    private final BlockingQueue<Open> unsent = new LinkedBlockingQueue<>(MAX_OPEN);
    private final BlockingQueue<Event.Peered> unheeded = new LinkedBlockingQueue<>(MAX_OPEN);

    /** Every spy reads every order, so a new leader must not greet thousands at once. */
    private final Budget greetings = new Budget(25, Duration.ofMillis(500));

    private volatile @Nullable Producer<String, byte[]> producer;

    /** A producer whose login was refused stays broken. */
    private volatile boolean refused;

    Orders(Kafka kafka, TrustFolder trust, Pulses pulses, LongSupplier epoch, Meters meters) {
        this.kafka = kafka;
        this.trust = trust;
        this.pulses = pulses;
        this.epoch = epoch;
        this.meters = meters;
    }

    CompletableFuture<Outcome> act(String host, Order.Task task, long leader) {
        Duration patience = task instanceof Order.Cap ? CAP_ANSWER : RESTART_ANSWER;
        var outcome = pulses.recent(host, System.nanoTime())
                .map(pulse -> ask(order(pulse, leader, ACT_LIFE, task), patience))
                .orElseGet(() -> CompletableFuture.completedFuture(refused("no spy is heard on " + host)));
        // What the caller does next must not hold up the thread that reads reports.
        return outcome.thenApplyAsync(this::counted);
    }

    void reach(Command.Reach command) {
        if (Duration.between(command.at(), Instant.now()).abs().compareTo(STALE_COMMAND) > 0) {
            return;
        }
        var task = new Order.Reach(command.target(), command.addresses());
        for (String peer : new LinkedHashSet<>(command.peers())) {
            pulses.recent(peer, System.nanoTime()).ifPresent(pulse -> {
                // A probe harms nothing, so a node that does not lead may ask for one too.
                long highest = Math.max(epoch.getAsLong(), pulse.beat().epoch());
                var open = order(pulse, highest, PROBE_LIFE, task);
                var unused = ask(open, PROBE_ANSWER).thenApply(this::counted).thenAccept(outcome -> {
                    if (outcome.equals(UNANSWERED_PROBE)) {
                        var unusedRoom = unheeded.offer(
                                new Event.Peered(Instant.now(), open.askedAt(), peer, command.target(), outcome));
                    }
                });
            });
        }
    }

    /** Moves over the probes that were sent and never answered, as by spies that may not read orders. */
    void drainUnheeded(List<Event> events) {
        unheeded.drainTo(events);
    }

    /** Tells the beat's spy of this leader, if it has not heard of it, so that it will refuse an earlier one. */
    void greet(Report.Beat beat) {
        long leader = epoch.getAsLong();
        long now = System.nanoTime();
        if (pulses.takeGreeting(beat, leader, greetings, now)) {
            pulses.recent(beat.host(), now)
                    .ifPresent(pulse -> queue(order(pulse, leader, GREETING_LIFE, new Order.Greet())));
        }
    }

    /** Only the first answer counts, and only from the host that was asked. */
    Optional<Event> answered(Report.Answer answer, Instant now) {
        var open = unanswered.get(answer.orderId());
        if (open != null
                && open.order().host().equals(answer.host())
                && open.outcome().complete(answer.outcome())
                && open.order().task() instanceof Order.Reach reach) {
            return Optional.of(new Event.Peered(now, open.askedAt(), answer.host(), reach.target(), answer.outcome()));
        }
        return Optional.empty();
    }

    private static Open order(Pulses.Pulse pulse, long epoch, Duration life, Order.Task task) {
        long now = System.nanoTime();
        var beat = pulse.beat();
        var order = new Order(
                UUID.randomUUID().toString(),
                beat.host(),
                beat.run(),
                epoch,
                pulse.uptime(now) + life.toMillis(),
                task);
        return new Open(order, Instant.now(), now + life.toNanos() / 2, new CompletableFuture<>());
    }

    private CompletableFuture<Outcome> ask(Open open, Duration patience) {
        if (unanswered.size() >= MAX_OPEN && open.order().task() instanceof Order.Reach) {
            return CompletableFuture.completedFuture(refused("too many orders await an answer"));
        }
        unanswered.put(open.order().id(), open);
        queue(open);
        return open.outcome()
                .completeOnTimeout(unanswered(patience), patience.toMillis(), TimeUnit.MILLISECONDS)
                .whenComplete((outcome, never) -> unanswered.remove(open.order().id()));
    }

    private void queue(Open open) {
        if (!unsent.offer(open)) {
            open.outcome().complete(refused("too many orders wait for Kafka"));
        }
    }

    /** Waits for one order, and hands it to Kafka. */
    void sendOne() throws InterruptedException {
        var sender = producer();
        var open = unsent.take();
        if (refused) {
            refused = false;
            producer = null;
            sender.close(Duration.ZERO);
            sender = producer();
        }
        var outcome = open.outcome();
        String host = open.order().host();
        try {
            var key = trust.keys().of(host).orElseThrow(() -> new BadInput("the key of " + host + " is revoked"));
            sender.partitionsFor(kafka.name(Topic.ORDERS)); // The only step that can block.
            if (System.nanoTime() - open.sendBy() > 0) {
                outcome.complete(refused("Kafka could not be reached in time"));
            }
            if (!outcome.isDone()) {
                send(sender, open, key.seal(open.order()));
            }
        } catch (BadInput | KafkaException e) {
            noteRefusal(e);
            outcome.complete(refused("the order was not sent: " + Words.cause(e)));
        }
    }

    private void send(Producer<String, byte[]> sender, Open open, byte[] sealed) {
        Consumer<Exception> failed = failure -> {
            noteRefusal(failure);
            open.outcome().complete(unknown("Kafka did not confirm the order: " + Words.cause(failure)));
        };
        try {
            var record = new ProducerRecord<>(
                    kafka.name(Topic.ORDERS), 0, open.order().host(), sealed);
            var unused = sender.send(record, (stored, failure) -> {
                if (failure != null) {
                    failed.accept(failure);
                }
            });
        } catch (KafkaException e) {
            failed.accept(e);
        }
    }

    private void noteRefusal(Exception failure) {
        if (Publisher.isRefusal(failure)) {
            refused = true;
        }
    }

    /** Made on first use, because making one fails for as long as no broker's name resolves. */
    private Producer<String, byte[]> producer() {
        var made = producer;
        if (made == null) {
            var config = kafka.producerConfig();
            config.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, 3000);
            config.put(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, 3000);
            config.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, 3000);
            made = new KafkaProducer<>(config, new StringSerializer(), new ByteArraySerializer());
            producer = made;
        }
        return made;
    }

    private Outcome counted(Outcome outcome) {
        meters.count(Counter.SPY_ORDERS, Words.of(outcome.result()));
        return outcome;
    }

    private static Outcome refused(String detail) {
        return new Outcome(Outcome.Result.REFUSED, detail);
    }

    private static Outcome unanswered(Duration patience) {
        return unknown("the spy did not answer within " + Words.of(patience));
    }

    private static Outcome unknown(String detail) {
        return new Outcome(Outcome.Result.UNKNOWN, detail);
    }

    @Override
    public void close() {
        unanswered.values().forEach(open -> open.outcome().complete(unknown("Tiercel stopped before an answer came")));
        var made = producer;
        if (made != null) {
            made.close(Duration.ZERO);
        }
    }
}
