package org.tiercel.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.ingest.Sink.soon;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Command;
import org.tiercel.core.Event;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.rules.Sources;

class IngestTest {
    private final Bench one = new Bench("one");
    private final Bench two = new Bench("two");
    private final FakeCloud cloud = new FakeCloud();
    private final Sink sink = new Sink();

    @AfterEach
    void stop() {
        one.close();
        two.close();
        sink.close();
    }

    private Ingest start() {
        return new Ingest(
                List.of(one, two), Bench.OPTIONS, null, cloud, Duration.ofHours(1), sink, 0, Instant::now, sink);
    }

    @Test
    void probesAComputeOnItsOwnBusAndListsAgainAfterAGapOnEither() {
        cloud.computes.add(new ComputeService("c1", true, false, false));
        two.answering("compute.c1");
        try (var ingest = start()) {
            soon().until(ingest::obstacles, List::isEmpty);
            two.send("compute.c1", Bench.cast("a"));
            sink.first(Event.Probe.class, probe -> probe.outcome() == Event.Probe.Outcome.ANSWERED);
            ingest.obey(new Command.Inspect(Instant.now(), "asked"));
            sink.first(Event.Reading.class, reading -> reading.serverId().equals("asked"));

            Instant cutAt = Instant.now();
            one.cut();
            sink.first(
                    Event.Sight.class,
                    sight -> sight.source().id().equals(Sources.SERVERS)
                            && sight.since().isAfter(cutAt));

            assertThat(sink.all(Event.Probe.class)).extracting(Event.Probe::bus).containsOnly("two");
            assertThat(sink.first(Event.Tick.class, any -> true).sources())
                    .containsExactly(
                            "one",
                            "two",
                            "pings one",
                            "pings two",
                            Sources.API,
                            Sources.SERVERS,
                            Sources.SPIES,
                            Sources.AUDIT);
        }
    }

    @Test
    void pingsThatTheBrokerRefusesAreABlindSpot() {
        one.answering("conductor");
        one.refuses = call -> call.startsWith("publish");
        try (var ingest = start()) {
            sink.first(Event.Sight.class, sight -> sight.source().id().equals("pings one") && sight.problem() != null);
            assertThat(ingest.obstacles()).anyMatch(line -> line.startsWith("the services on one: refused: publish"));

            one.refuses = call -> false;
            soon().until(ingest::obstacles, List::isEmpty);
        }
    }

    @Test
    void saysWhatItCannotReachOnceAndKeepsTryingAtItsPace() {
        one.refuses = "open"::equals;
        cloud.fails = call -> true;
        try (var ingest = start()) {
            soon().until(() -> sink.all(Event.Tick.class).size() >= 4 && one.count("open") >= 2);
            soon().untilAsserted(() -> assertThat(ingest.obstacles())
                    .containsExactly("the bus one: refused: open", "the cloud's API: Nova failed computes"));

            assertThat(one.count("open"))
                    .isLessThanOrEqualTo(sink.all(Event.Tick.class).size() + 2);
            assertThat(cloud.calls).containsOnly("computes");
            assertThat(sink.log).hasSize(2);

            one.refuses = call -> false;
            cloud.fails = call -> false;
            soon().until(ingest::obstacles, List::isEmpty);
        }
    }
}
