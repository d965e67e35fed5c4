package org.tiercel.ingest;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Outlet;
import org.tiercel.bus.Topic;
import org.tiercel.bus.spy.HostKey;
import org.tiercel.bus.spy.TrustFolder;
import org.tiercel.core.BadInput;
import org.tiercel.core.Budget;
import org.tiercel.core.Counter;
import org.tiercel.core.Event;
import org.tiercel.core.Meters;
import org.tiercel.core.Words;
import org.tiercel.core.spy.Report;

/** Turns the topic of reports into events, in order and at least once. */
final class ReportReader {
    private static final Logger LOG = LoggerFactory.getLogger(ReportReader.class);
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final long NOWHERE = -1;

    /** Bounds the memory that a batch of well-compressed records can take. */
    private static final int MOST_POLLED = 100;

    private static final int ENOUGH_BYTES = 512 << 10;
    private static final int ENOUGH_RECORDS = 1000;

    private final Kafka kafka;
    private final TopicPartition partition;
    private final TrustFolder trust;
    private final Outlet<Event> events;
    private final Continuity continuity;
    private final Pulses pulses;
    private final Orders orders;
    private final Meters meters;
    private final Forgeries forgeries = new Forgeries();
    private final Budget commits = new Budget(1, Duration.ofSeconds(5));
    private final AtomicBoolean rewind = new AtomicBoolean();

    /** Of the hosts that have been heard, for as long as the trust folder stays as it is. */
    private final Map<String, HostKey> derived = new HashMap<>();

    private TrustFolder.@Nullable Keys derivedFrom;

    /** Kafka has acknowledged the events of every report before this offset. */
    private long passedOn = NOWHERE;

    private long committed = NOWHERE;
    private volatile @Nullable String failure;

    ReportReader(
            Kafka kafka,
            TrustFolder trust,
            Outlet<Event> events,
            Continuity continuity,
            Pulses pulses,
            Orders orders,
            Meters meters) {
        this.kafka = kafka;
        this.partition = kafka.partition(Topic.REPORTS);
        this.trust = trust;
        this.events = events;
        this.continuity = continuity;
        this.pulses = pulses;
        this.orders = orders;
        this.meters = meters;
    }

    /** It reads uncommitted records too, so that nobody's open transaction can hide those that follow it. */
    static Consumer<String, byte[]> consumer(Kafka kafka) {
        var config = kafka.clientConfig();
        config.put(ConsumerConfig.GROUP_ID_CONFIG, kafka.prefix() + ".spies");
        config.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
        config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        config.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 2000);
        config.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, MOST_POLLED);
        return new KafkaConsumer<>(config, new StringDeserializer(), new ByteArrayDeserializer());
    }

    /** Reads until something fails. The next call goes on after the last report that was passed on. */
    void run() throws BadInput, IOException, InterruptedException {
        var consumer = consumer(kafka);
        try {
            consumer.assign(List.of(partition));
            if (passedOn() != NOWHERE) {
                consumer.seek(partition, passedOn());
            }
            while (true) {
                readSome(consumer);
                failure = null;
            }
        } catch (BadInput | IOException | RuntimeException e) {
            failure = Words.cause(e);
            throw e;
        } finally {
            continuity.end();
            Thread.interrupted(); // A consumer does not close on an interrupted thread.
            commit(consumer);
            consumer.close(CloseOptions.timeout(Duration.ofMillis(200)));
        }
    }

    private void readSome(Consumer<String, byte[]> consumer) throws BadInput, IOException, InterruptedException {
        try {
            if (rewind.getAndSet(false)) {
                startOver(consumer);
            }
            if (passedOn() == NOWHERE) {
                advance(consumer.position(partition, Duration.ofSeconds(30)));
            }
            pass(gather(consumer));
            advance(consumer.position(partition, Duration.ofSeconds(30)));
        } catch (InvalidOffsetException e) {
            startOver(consumer);
        }
        if (passedOn() != committed && commits.tryTake()) {
            commit(consumer);
        }
    }

    /** Takes what has come already, so that a busy topic does not cost a wait for Kafka after each poll. */
    private static List<ConsumerRecord<String, byte[]>> gather(Consumer<String, byte[]> consumer) {
        var records = new ArrayList<ConsumerRecord<String, byte[]>>();
        long bytes = 0;
        for (var polled = consumer.poll(POLL); ; polled = consumer.poll(Duration.ZERO)) {
            for (var record : polled) {
                records.add(record);
                bytes += record.serializedKeySize() + record.serializedValueSize();
            }
            if (polled.count() < MOST_POLLED || bytes >= ENOUGH_BYTES || records.size() >= ENOUGH_RECORDS) {
                return records;
            }
        }
    }

    private void startOver(Consumer<String, byte[]> consumer) {
        if (passedOn() != NOWHERE) {
            LOG.warn("Kafka no longer has the spies' reports from where Tiercel left off. Reading all that it has");
        }
        continuity.end();
        advance(NOWHERE);
        consumer.seekToBeginning(List.of(partition));
    }

    private void commit(Consumer<String, byte[]> consumer) {
        long offset = passedOn();
        if (offset == NOWHERE || offset == committed) {
            return;
        }
        committed = offset;
        try {
            // A commit that is lost costs only some repeats after the next start.
            consumer.commitAsync(Map.of(partition, new OffsetAndMetadata(offset)), (offsets, lost) -> {});
        } catch (KafkaException e) {
            LOG.debug("The offset of the spies' reports was not committed: {}", Words.cause(e));
        }
    }

    private void pass(List<ConsumerRecord<String, byte[]>> records) throws BadInput, IOException, InterruptedException {
        var now = Continuity.Moment.now();
        var batch = new ArrayList<Event>();
        if (!records.isEmpty()) {
            boolean live = continuity.holds(now);
            var keys = trust.keys();
            if (!keys.equals(derivedFrom) || derived.size() > Pulses.MAX_HOSTS) {
                derived.clear();
                derivedFrom = keys;
            }
            for (var record : records) {
                open(record, keys).flatMap(report -> event(report, live, now)).ifPresent(batch::add);
            }
        }
        orders.drainUnheeded(batch);
        forgeries.due(now.wall()).ifPresent(batch::add);
        if (!batch.isEmpty()) {
            events.publish(batch);
        }
        for (Event event : batch) {
            if (event instanceof Event.Spied spied && spied.report() instanceof Report.Beat beat) {
                orders.greet(beat);
            }
        }
    }

    private Optional<Report> open(ConsumerRecord<String, byte[]> record, TrustFolder.Keys keys) {
        String host = requireNonNullElse(record.key(), "");
        byte[] sealed = requireNonNullElse(record.value(), new byte[0]);
        if (sealed.length > ReportCheck.MAX_BYTES) {
            return refuse(host, "was larger than " + (ReportCheck.MAX_BYTES >> 10) + " KiB");
        }
        var key = Optional.ofNullable(derived.get(host)).or(() -> keys.of(host));
        var report = key.flatMap(known -> known.openReport(sealed));
        if (report.isEmpty()) {
            return refuse(
                    host,
                    keys.standing(host) == TrustFolder.Standing.REVOKED
                            ? "that host is revoked"
                            : "was not a report under that host's seal");
        }
        derived.putIfAbsent(host, key.orElseThrow());
        var flaw = ReportCheck.flaw(report.get());
        return flaw.isEmpty() ? report : refuse(host, "its \"" + flaw.get() + "\" was missing or out of bounds");
    }

    private Optional<Report> refuse(String host, String why) {
        meters.count(Counter.SPY_REPORTS, "forged");
        forgeries.note(host, why);
        return Optional.empty();
    }

    private Optional<Event> event(Report report, boolean live, Continuity.Moment now) {
        boolean fresh = report instanceof Report.Beat beat ? pulses.accept(beat, live, now.nanos()) : live;
        meters.count(Counter.SPY_REPORTS, fresh ? "live" : "late");
        if (report instanceof Report.Answer answer) {
            return orders.answered(answer, now.wall());
        }
        return fresh || report instanceof Report.Batch
                ? Optional.of(new Event.Spied(now.wall(), report, !fresh))
                : Optional.empty();
    }

    /** Negative until it knows where to begin. */
    synchronized long passedOn() {
        return passedOn;
    }

    private synchronized void advance(long offset) {
        passedOn = offset;
        notifyAll();
    }

    /** Whether every report before the offset was passed on in time. */
    synchronized boolean awaitPassedOn(long offset, Duration patience) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (passedOn < offset) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                return false;
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        return true;
    }

    /** For a topic that has become shorter. */
    void rewind() {
        rewind.set(true);
    }

    Optional<String> failure() {
        return Optional.ofNullable(failure);
    }
}
