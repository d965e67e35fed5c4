package org.tiercel.ingest;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.awaitility.core.ConditionFactory;
import org.tiercel.bus.Outlet;
import org.tiercel.core.Counter;
import org.tiercel.core.Event;
import org.tiercel.core.Meters;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;

/** Collects all that ingest puts out: events, counts and log lines. */
final class Sink extends Handler implements Outlet<Event>, Meters {
    private static final Logger TIERCEL = Logger.getLogger("org.tiercel");

    final List<Event> events = new CopyOnWriteArrayList<>();
    final List<String> counts = new CopyOnWriteArrayList<>();
    final List<String> log = new CopyOnWriteArrayList<>();
    final AtomicInteger refusals = new AtomicInteger();
    volatile Predicate<Event> refuses = event -> false;

    Sink() {
        TIERCEL.setUseParentHandlers(false);
        TIERCEL.setLevel(Level.INFO);
        TIERCEL.addHandler(this);
    }

    static ConditionFactory soon() {
        return await().pollInterval(Duration.ofMillis(10)).atMost(Duration.ofSeconds(30));
    }

    @Override
    public void publish(List<? extends Event> records) throws IOException {
        if (records.stream().anyMatch(refuses)) {
            refusals.incrementAndGet();
            throw new IOException("Kafka did not take a record");
        }
        events.addAll(records);
    }

    @Override
    public void publish(LogRecord record) {
        log.add(record.getMessage());
    }

    @Override
    public void count(Counter counter, String... labels) {
        counts.add(Words.of(counter) + " " + String.join(" ", labels));
    }

    <T extends Event> List<T> all(Class<T> type) {
        return events.stream().filter(type::isInstance).map(type::cast).toList();
    }

    /** Waits for the first such event. */
    <T extends Event> T first(Class<T> type, Predicate<T> test) {
        return soon().until(() -> all(type).stream().filter(test).findFirst(), Optional::isPresent)
                .orElseThrow();
    }

    List<String> servers() {
        return all(Event.Progress.class).stream()
                .map(event -> event.server().id())
                .toList();
    }

    Lookout lookout() {
        return new Lookout(new Subject(Subject.Type.BUS, "source", "the source"), this);
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        TIERCEL.removeHandler(this);
    }
}
