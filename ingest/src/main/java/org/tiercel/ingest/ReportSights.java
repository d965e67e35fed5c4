package org.tiercel.ingest;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Outlet;
import org.tiercel.bus.Topic;
import org.tiercel.core.Event;
import org.tiercel.core.Words;

/**
 * Vouches for the spies' reports: asks the broker where the topic ends, waits until the reader has got there, and says
 * so. It has a connection of its own, because a request on the reader's would wait behind its parked fetch.
 */
final class ReportSights implements AutoCloseable {
    private static final Duration EVERY = Duration.ofMillis(500);

    /** A shorter gap only ends the run. A longer one is a blind spot. */
    private static final Duration BLIND_AFTER = Duration.ofSeconds(8);

    private final Kafka kafka;
    private final ReportReader reader;
    private final Continuity continuity;
    private final Lookout lookout;
    private volatile @Nullable Consumer<String, byte[]> consumer;
    private volatile long lastGood = System.nanoTime();
    private volatile String trouble = "not read up to the present yet";

    ReportSights(Kafka kafka, ReportReader reader, Continuity continuity, Outlet<Event> events) {
        this.kafka = kafka;
        this.reader = reader;
        this.continuity = continuity;
        lookout = new Lookout(SpyRelay.SOURCE, events);
    }

    void look() throws IOException, InterruptedException {
        var asked = Continuity.Moment.now();
        Duration rest = EVERY;
        try {
            if (catchUp()) {
                var since = continuity.caughtUp(asked, Continuity.Moment::now);
                if (since.isEmpty()) {
                    trouble = "Kafka or Tiercel is too slow to keep up with them";
                    rest = Duration.ZERO;
                } else {
                    lookout.report(asked.wall(), since.get(), null);
                    lastGood = asked.nanos();
                }
            }
        } catch (InterruptException e) {
            throw new InterruptedException();
        } catch (KafkaException e) {
            continuity.end();
            trouble = e instanceof TimeoutException ? "Kafka does not answer" : Words.cause(e);
        }
        if (isBlind()) {
            lookout.update(trouble);
        }
        TimeUnit.NANOSECONDS.sleep(
                rest.minus(Continuity.Moment.now().after(asked)).toNanos());
    }

    private boolean catchUp() throws InterruptedException {
        var asking = consumer;
        if (asking == null) {
            asking = ReportReader.consumer(kafka);
            consumer = asking;
        }
        var partition = kafka.partition(Topic.REPORTS);
        long read = reader.passedOn();
        long end = requireNonNull(
                asking.endOffsets(List.of(partition), Continuity.LONGEST_GAP).get(partition));
        if (end < read) {
            reader.rewind();
            trouble = "Kafka has lost some of them";
        } else if (reader.awaitPassedOn(end, Continuity.LONGEST_GAP)) {
            return true;
        } else {
            trouble = reader.failure().orElse("not read up to the present yet");
        }
        continuity.end();
        return false;
    }

    private boolean isBlind() {
        return System.nanoTime() - lastGood > BLIND_AFTER.toNanos();
    }

    Optional<String> obstacle() {
        return isBlind() ? Optional.of(SpyRelay.SOURCE.name() + ": " + trouble) : lookout.obstacle();
    }

    /** Only once nothing looks any more. */
    @Override
    public void close() {
        var asking = consumer;
        if (asking != null) {
            asking.close(CloseOptions.timeout(Duration.ZERO));
        }
    }
}
