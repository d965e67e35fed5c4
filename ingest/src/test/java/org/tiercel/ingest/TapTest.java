package org.tiercel.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.tiercel.ingest.Sink.soon;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.Event;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Worker;
import org.tiercel.oslo.Broker;
import org.tiercel.oslo.Envelope;
import org.tiercel.simulator.broker.Router;

class TapTest {
    private final Bench bus = new Bench("bus");
    private final Sink sink = new Sink();
    private final Lookout lookout = sink.lookout();
    private final List<Worker> workers = new ArrayList<>();

    @AfterEach
    void stop() {
        workers.forEach(Worker::close);
        bus.close();
        sink.close();
    }

    private void start(BusOptions options) {
        workers.add(Worker.start(
                "tap",
                Duration.ofMillis(10),
                new Tap(bus, options, sink, lookout, new Roster(), sink, Tap.Listener.NONE)::run));
    }

    private Event.Sight clearAfter(Instant when) {
        return sink.first(
                Event.Sight.class,
                sight -> sight.problem() == null && sight.at().isAfter(when));
    }

    private String problem() {
        return sink.first(Event.Sight.class, sight -> sight.problem() != null).problem();
    }

    @Test
    void whatKafkaDidNotTakeComesAgainAndWhatItTookDoesNot() {
        bus.queue("tiercel.info");
        bus.send("tiercel.info", Bench.notice("a"));
        sink.refuses = event -> event instanceof Event.Notice;
        start(Bench.OPTIONS);
        soon().until(() -> sink.refusals.get() > 0);
        assertThat(problem()).contains("Kafka did not take");

        sink.refuses = event -> false;
        clearAfter(Instant.now());
        bus.cut();
        clearAfter(Instant.now());

        assertThat(sink.servers()).containsExactly("a");
    }

    @Test
    void aRefusalOfCindersExchangeBlindsNothingElse() {
        bus.refuses = "hasExchange openstack"::equals;
        start(Bench.OPTIONS);
        clearAfter(Instant.now());
        bus.send("compute.c1", Bench.cast("a"));

        soon().until(() -> sink.servers().contains("a"));
        assertThat(bus.count("hasExchange openstack")).isEqualTo(1);
        assertThat(sink.all(Event.Sight.class)).allMatch(sight -> sight.problem() == null);
    }

    @Test
    void readsABusThatOnlyCinderUses() {
        bus.queue(ServiceId.VOLUME_SCHEDULER);
        start(new BusOptions("absent", "tiercel", false, false, Duration.ofSeconds(1), 1, Router.NOVA));
        clearAfter(Instant.MIN);

        bus.queue("tiercel.info");
        bus.send("tiercel.info", Bench.notice("a"));

        soon().until(() -> bus.calls.contains("consume tiercel.info"));
        assertThat(sink.all(Event.Sight.class)).allMatch(sight -> sight.problem() == null);
    }

    @Test
    void badMessagesAreCountedAndTheStreamGoesOn() {
        bus.queue("tiercel.info");
        for (String body : List.of(
                "{\"password\": hunter2}",
                "",
                "[\"hunter2\"]",
                "{\"oslo.message\": \"hunter2\"}",
                "hunter2" + " ".repeat(Envelope.MAX_BYTES),
                "{\"hunter2\":".repeat(5000),
                "{\"event_type\": \"volume.create.end\"}",
                "{\"event_type\": \"instance.update\", \"payload\": [7]}",
                "{\"method\": {}, \"args\": 7}",
                Bench.notice("good"))) {
            bus.send("tiercel.info", body);
        }
        start(Bench.OPTIONS);
        clearAfter(Instant.MIN);

        assertThat(sink.servers()).containsExactly("good");
        assertThat(Stream.of("malformed", "oversized", "ignored", "used")
                        .map(outcome -> Collections.frequency(sink.counts, "messages " + outcome)))
                .containsExactly(4, 2, 3, 1);
        assertThat(sink.log)
                .hasSize(6)
                .allMatch(line -> line.contains("tiercel.info"))
                .noneMatch(line -> line.contains("hunter2"));
    }

    @Test
    void aFloodOfBadMessagesIsNoFloodInTheLog() {
        bus.queue("tiercel.info");
        IntStream.range(0, 500).forEach(i -> bus.send("tiercel.info", "bad"));
        start(Bench.OPTIONS);
        clearAfter(Instant.MIN);

        assertThat(Collections.frequency(sink.counts, "messages malformed")).isEqualTo(500);
        assertThat(sink.log).hasSizeBetween(1, 20);
    }

    @Test
    void aSightComesAfterTheBacklogThatItVouchesFor() {
        bus.queue("tiercel.info");
        IntStream.range(0, 1000).forEach(i -> bus.send("tiercel.info", Bench.notice("s" + i)));
        start(Bench.OPTIONS);

        assertThat(sink.events.indexOf(clearAfter(Instant.MIN))).isEqualTo(1000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"tiercel.tap", "tiercel.info"})
    void vouchesForNoQueueThatDoesNotAnswer(String queue) {
        bus.queue("tiercel.info");
        bus.leaderless = queue::equals;
        start(Bench.OPTIONS);
        soon().until(() -> bus.count("look " + queue) >= 4);
        assertThat(sink.all(Event.Sight.class)).isEmpty();

        bus.leaderless = any -> false;
        clearAfter(Instant.MIN);
    }

    @Test
    void sinceMovesOnlyWithAReconnection() {
        start(Bench.OPTIONS);
        var first = clearAfter(Instant.MIN);
        assertThat(clearAfter(first.at()).since()).isEqualTo(first.since());

        Instant cutAt = Instant.now();
        bus.cut();

        var gap = sink.first(Event.Sight.class, sight -> sight.problem() != null);
        assertThat(clearAfter(gap.at()).since()).isAfter(cutAt);
    }

    @Test
    void copiesACastWithoutTakingIt() {
        bus.queue("compute.c1.example.org");
        start(Bench.OPTIONS);
        clearAfter(Instant.MIN);
        bus.send("compute.c1.example.org", Bench.cast("a"));

        assertThat(sink.first(Event.Cast.class, any -> true).receiver()).isEqualTo(ServiceId.compute("c1.example.org"));
        assertThat(bus.state("compute.c1.example.org")).isEqualTo(new Broker.QueueState(0, 1));
    }

    @Test
    void takesUpAQueueThatAppearsLaterAndMendsItsOwnBinding() {
        start(Bench.OPTIONS);
        clearAfter(Instant.MIN);
        bus.unbind(BusOptions.TAP_QUEUE, "compute.#");
        bus.queue("tiercel.error");
        bus.send("tiercel.error", Bench.notice("late"));

        soon().until(() -> {
            bus.send("compute.c1", Bench.cast("rebound"));
            return sink.servers().containsAll(List.of("late", "rebound"));
        });
        assertThat(Stream.of("debug", "info").map(priority -> bus.count("look tiercel." + priority)))
                .as("looks that the broker logs as errors")
                .map(Number::intValue)
                .containsExactly(0, 1);
        soon().until(() -> bus.state("tiercel.error").equals(new Broker.QueueState(1, 0)));
        assertThat(bus.count("unbind")).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"tiercel.tap, another Tiercel", "tiercel.info, something else reads the queue tiercel.info"})
    void refusesToBeASecondReader(String queue, String why) {
        bus.silent(queue);
        start(Bench.OPTIONS);

        assertThat(problem()).contains(why);
        assertThat(bus.calls).doesNotContain("consume " + queue);
        assertThat(lookout.clearSince()).isEmpty();
    }

    @Test
    void onlyCopiesFromASharedTopic() {
        bus.queue("notifications.info");
        start(new BusOptions("nova", "notifications", true, false, Duration.ofSeconds(1), 1, "openstack"));
        clearAfter(Instant.MIN);
        bus.send("notifications.info", Bench.notice("a"));
        clearAfter(Instant.now());

        assertThat(sink.servers()).containsExactly("a");
        assertThat(bus.state("notifications.info")).isEqualTo(new Broker.QueueState(0, 1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"open", "declare tiercel.tap", "bind tiercel.tap", "consume tiercel.tap"})
    void aRefusalIsLoggedOnceEvenWhileKafkaIsDown(String call) throws InterruptedException {
        bus.refuses = call::equals;
        sink.refuses = event -> true;
        var tap = new Tap(bus, Bench.OPTIONS, sink, lookout, new Roster(), sink, Tap.Listener.NONE);
        for (int i = 0; i < 3; i++) {
            assertThatThrownBy(tap::run).isInstanceOf(IOException.class);
        }

        assertThat(sink.log).singleElement().asString().contains("refused: " + call);
        assertThat(lookout.obstacle()).contains("the source: refused: " + call);
    }

    @Test
    void aFailureInEverNewWordsIsNoFloodInTheLog() throws Exception {
        for (int i = 0; i < 100; i++) {
            lookout.blind("failed, request " + i);
        }

        assertThat(sink.events).hasSize(100);
        assertThat(sink.log).hasSizeBetween(1, 10);
    }

    @Test
    void shuttingDownIsNoBlindSpot() {
        Thread.currentThread().interrupt();

        assertThatThrownBy(() -> lookout.blind("interrupted")).isInstanceOf(InterruptedException.class);
        assertThat(sink.events).isEmpty();
        assertThat(sink.log).isEmpty();
    }
}
