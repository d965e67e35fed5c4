package org.tiercel.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.ingest.Sink.soon;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Event;
import org.tiercel.core.Event.Probe.Outcome;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Worker;

class ProberTest {
    private final Bench bus = new Bench("bus");
    private final Sink sink = new Sink();
    private final Roster roster = new Roster();
    private Worker worker;

    @AfterEach
    void stop() {
        worker.close();
        bus.close();
        sink.close();
    }

    private Prober start(BusOptions options, String... hosts) throws Exception {
        Stream.of(hosts).map(ServiceId::compute).forEach(roster::mention);
        var tap = sink.lookout();
        tap.report(Instant.now(), Instant.EPOCH, null);
        var prober = new Prober(bus, options, sink, tap, roster, sink);
        worker = Worker.start("probing", Duration.ofMillis(10), prober::run);
        return prober;
    }

    private List<Outcome> outcomes(String place, int count) {
        return soon().until(
                        () -> sink.all(Event.Probe.class).stream()
                                .filter(probe -> probe.service().place().equals(place))
                                .map(Event.Probe::outcome)
                                .limit(count)
                                .toList(),
                        found -> found.size() == count);
    }

    @Test
    void tellsEachWayOfFailingFromTheOthers() throws Exception {
        bus.answering("conductor");
        bus.answering("compute.well");
        bus.answering("compute.deaf");
        bus.unbind("compute.deaf", "compute.deaf");
        bus.silent("compute.frozen");
        bus.queue("compute.dead");
        bus.send("compute.dead", Bench.cast("waits"));
        start(Bench.OPTIONS, "well", "deaf", "frozen", "dead", "gone");

        assertThat(outcomes("deaf", 2)).containsExactly(Outcome.UNANSWERED, Outcome.UNBOUND);
        bus.queue("compute.deaf");
        assertThat(outcomes("frozen", 2)).containsOnly(Outcome.UNANSWERED);
        assertThat(outcomes("well", 5)).containsOnly(Outcome.ANSWERED);
        assertThat(outcomes("bus", 5)).as("the conductor, and no scheduler").containsOnly(Outcome.ANSWERED);
        assertThat(outcomes("dead", 2)).containsOnly(Outcome.NO_CONSUMER);
        assertThat(outcomes("gone", 2)).containsOnly(Outcome.NO_QUEUE);
        assertThat(bus.state("compute.dead").waiting()).as("no ping piles up").isEqualTo(1);
        sink.first(
                Event.Probe.class,
                probe -> probe.service().place().equals("deaf") && probe.outcome() == Outcome.ANSWERED);
    }

    @Test
    void callsAQueueDesertedOnlyOnceItHasStayedSo() throws Exception {
        bus.answering("compute.well");
        bus.queue("compute.dead");
        bus.leaderless = queue -> queue.equals("compute.well") && bus.count("look " + queue) <= 2;
        start(Bench.OPTIONS, "well", "dead");

        assertThat(outcomes("well", 1)).containsExactly(Outcome.ANSWERED);
        var deserted = sink.first(Event.Probe.class, probe -> probe.outcome() == Outcome.NO_CONSUMER);
        assertThat(deserted.service().place()).isEqualTo("dead");
        assertThat(Duration.between(deserted.beganAt(), deserted.at())).isGreaterThan(Duration.ofSeconds(2));
    }

    @Test
    void waitsLongerBeforeItCallsAWaitingCastGone() throws Exception {
        bus.queue("compute.dead");
        bus.send("compute.dead", Bench.cast("waits"));
        bus.leaderless = queue -> queue.equals("compute.dead") && bus.count("look " + queue) > 1;
        start(Bench.OPTIONS, "dead");

        var gone = sink.first(Event.Probe.class, probe -> probe.waiting() == 0);
        assertThat(Duration.between(gone.beganAt(), gone.at())).isGreaterThan(Duration.ofSeconds(10));
    }

    @Test
    void findsAndPingsTheBackendsThatCinderLists() throws Exception {
        var backend = ServiceId.volume("store@lvm");
        var elsewhere = ServiceId.volume("other@lvm");
        bus.answering(backend.queue());
        roster.listed(Set.of(backend, elsewhere));
        start(new BusOptions("nova", "tiercel", false, false, Duration.ofMillis(100), 100, "nova"));

        assertThat(outcomes(backend.place(), 2)).containsOnly(Outcome.ANSWERED);
        assertThat(roster.services()).containsExactly(backend);
    }

    @Test
    void aRefusalOfCindersExchangeLeavesNovaProbed() throws Exception {
        bus.answering("cinder-scheduler");
        bus.answering("compute.c1");
        bus.refuses = "publish openstack"::equals;
        var prober = start(Bench.OPTIONS, "c1");

        assertThat(outcomes("bus", 3)).containsOnly(Outcome.NOT_PINGED);
        assertThat(outcomes("c1", 3)).containsOnly(Outcome.ANSWERED);
        assertThat(prober.problem()).isNull();
        assertThat(bus.count("publish openstack")).isEqualTo(1);
    }

    @Test
    void listeningOnlyPublishesNothing() throws Exception {
        bus.answering("compute.c1");
        start(new BusOptions("nova", "tiercel", false, true, Duration.ofMillis(10), 100, "openstack"), "c1");

        assertThat(outcomes("c1", 3)).containsOnly(Outcome.NOT_PINGED);
        assertThat(bus.calls).allMatch(call -> call.equals("open") || call.startsWith("look "));
    }

    @Test
    void keepsToItsBudgetAndStillComesRoundToAll() throws Exception {
        var hosts = IntStream.range(0, 40).mapToObj(i -> "c" + i).toArray(String[]::new);
        Stream.of(hosts).forEach(host -> bus.answering("compute." + host));
        long began = System.nanoTime();
        start(new BusOptions("nova", "tiercel", false, false, Duration.ofMillis(1), 20, "openstack"), hosts);
        Stream.of(hosts).forEach(host -> outcomes(host, 1));

        // A slow machine only raises the allowance.
        double pings = (double) bus.count("publish");
        assertThat(pings).isBetween(40.0, 21 + 20 * (System.nanoTime() - began) / 1e9);
    }

    @Test
    void pingsAheadOfItsTurnWhenAsked() throws Exception {
        bus.answering("compute.c1");
        start(new BusOptions("nova", "tiercel", false, false, Duration.ofHours(1), 100, "openstack"), "c1");
        outcomes("c1", 1);
        roster.ask(ServiceId.compute("c1"));

        assertThat(outcomes("c1", 2)).containsOnly(Outcome.ANSWERED);
    }

    @Test
    void doesNotShareItsRepliesWithAStaleConnection() throws Exception {
        bus.answering("compute.c1");
        bus.silent(BusOptions.REPLY_QUEUE);
        var prober = start(Bench.OPTIONS, "c1");

        assertThat(soon().until(prober::problem, Objects::nonNull)).contains("still reads");
        assertThat(bus.count("publish")).isZero();
    }

    @Test
    void aMissingRightIsAnObstacleAndNoFailureOfTheService() throws Exception {
        bus.answering("compute.c1");
        bus.refuses = call -> call.startsWith("publish");
        var prober = start(Bench.OPTIONS, "c1");
        soon().until(() -> bus.count("close") >= 2);

        assertThat(prober.problem()).contains("refused: publish");
        bus.refuses = call -> false;
        assertThat(outcomes("c1", 1)).containsOnly(Outcome.ANSWERED);
        soon().until(() -> prober.problem() == null);
    }
}
