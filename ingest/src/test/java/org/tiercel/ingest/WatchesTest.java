package org.tiercel.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Event;
import org.tiercel.core.ServiceId;
import org.tiercel.core.cloud.ComputeService;

class WatchesTest {
    private static final ServiceId C1 = ServiceId.compute("c1");

    private final FakeCloud cloud = new FakeCloud();
    private final Sink sink = new Sink();
    private final Roster roster = new Roster();
    private final ServiceWatch services = new ServiceWatch(cloud, sink, sink.lookout(), List.of(roster));
    private final ServerWatch servers = new ServerWatch(cloud, sink, sink.lookout(), Duration.ofHours(1));

    @AfterEach
    void stop() {
        sink.close();
    }

    private Event.Sight serversSight() throws Exception {
        servers.report(true);
        return (Event.Sight) sink.events.get(sink.events.size() - 1);
    }

    private void doubtTheCompute() throws Exception {
        cloud.computes.add(new ComputeService("c1", true, false, false));
        services.run();
        roster.probed(new Event.Probe(Instant.now(), Instant.now(), C1, "bus", Event.Probe.Outcome.NO_CONSUMER, 0, 0));
    }

    private void doubtSixOf(int computes) throws Exception {
        IntStream.range(0, computes)
                .forEach(number -> cloud.computes.add(new ComputeService("c" + number, true, false, false)));
        services.run();
        IntStream.range(0, 6)
                .forEach(number -> roster.probed(new Event.Probe(
                        Instant.now(),
                        Instant.now(),
                        ServiceId.compute("c" + number),
                        "bus",
                        Event.Probe.Outcome.NO_CONSUMER,
                        0,
                        0)));
        cloud.calls.clear();
    }

    @Test
    void manyComputesInDoubtAreListedWhereTheListIsShort() throws Exception {
        doubtSixOf(10);
        services.run();

        assertThat(cloud.calls).containsExactly("computes");
    }

    @Test
    void manyComputesInDoubtTakeTurnsWhereTheListIsLong() throws Exception {
        doubtSixOf(10_000);
        services.run();
        services.run();

        assertThat(cloud.calls).hasSize(6).doesNotHaveDuplicates().allMatch(call -> call.startsWith("compute c"));
    }

    @Test
    void aComputeInDoubtIsAskedAboutUntilNovaAgrees() throws Exception {
        doubtTheCompute();
        services.run();
        cloud.computes.set(0, new ComputeService("c1", false, false, false));
        services.run();
        services.run();

        assertThat(cloud.calls).containsExactly("computes", "compute c1", "compute c1");
        assertThat(sink.all(Event.Registration.class))
                .extracting(event -> event.service().up())
                .containsExactly(true, false);
        assertThat(roster.services()).containsExactly(C1);
    }

    @Test
    void oneComputeThatCannotBeReadDoesNotHideTheApi() throws Exception {
        doubtTheCompute();
        cloud.fails = "compute c1"::equals;
        services.run();

        assertThat(sink.all(Event.Sight.class)).hasSize(2).allMatch(sight -> sight.problem() == null);
    }

    @Test
    void aFailingApiIsOneProblemAndIsNotHammered() throws Exception {
        cloud.fails = call -> true;
        for (int i = 0; i < 50; i++) {
            services.run();
        }

        assertThat(cloud.calls).hasSizeBetween(1, 10);
        assertThat(sink.all(Event.Sight.class)).extracting(Event.Sight::problem).containsOnly("Nova failed computes");
        assertThat(sink.log).hasSize(1);
    }

    @Test
    void aListingReadsTheBusyServersAndComesAgainAfterAGap() throws Exception {
        cloud.add("idle", "active", null);
        cloud.add("stopping", "active", "powering-off");
        cloud.add("rekeying", "active", "updating_password");
        Instant start = Instant.now().minusSeconds(1);
        servers.listIfDue(start);
        servers.listIfDue(start);
        assertThat(cloud.calls).containsExactly("servers", "inspect stopping");
        assertThat(serversSight().since()).isAfter(start);

        servers.listIfDue(Instant.now());

        assertThat(sink.all(Event.Reading.class))
                .extracting(Event.Reading::serverId)
                .containsExactly("stopping", "stopping");
    }

    @Test
    void aListingTellsOfWorkThatABuildMayWaitBehindEvenWhereItsServerCannotBeRead() throws Exception {
        cloud.add("new", "building", "spawning");
        cloud.add("doomed", "building", "deleting");
        cloud.add("saving", "active", "image_uploading");
        cloud.add("unbegun", "active", "image_snapshot_pending");
        cloud.add("stopping", "active", "powering-off");
        cloud.fails = "inspect new"::equals;
        Instant start = Instant.now().minusSeconds(1);
        servers.listIfDue(start);

        assertThat(sink.all(Event.Busy.class))
                .extracting(Event.Busy::serverId)
                .containsExactly("new", "doomed", "saving");
        assertThat(serversSight().since()).isAfter(start);
        assertThat(serversSight().problem()).isEqualTo("Nova failed inspect new");
    }

    @Test
    void aListingThatFailedVouchesForNothing() throws Exception {
        cloud.fails = "servers"::equals;
        servers.listIfDue(Instant.now());
        servers.listIfDue(Instant.now());

        assertThat(serversSight())
                .extracting(Event.Sight::problem, Event.Sight::since)
                .containsExactly("Nova failed servers", Instant.EPOCH);
        assertThat(cloud.calls).containsOnlyOnce("servers");
    }

    @Test
    void aLargeCloudsBusyServerIsReadAfterEachGapUntilItIsGone() throws Exception {
        cloud.idle = BusyServers.SMALL_CLOUD;
        cloud.add("new", "building", "spawning");
        servers.listIfDue(Instant.now());
        cloud.servers.clear();
        servers.listIfDue(Instant.now());
        Instant gap = Instant.now();
        servers.listIfDue(gap);

        assertThat(cloud.calls).containsOnlyOnce("servers");
        assertThat(sink.all(Event.Reading.class)).hasSize(2);
        assertThat(serversSight().since()).isAfterOrEqualTo(gap);
    }

    @Test
    void aListingThatLacksACellVouchesForNoGap() throws Exception {
        cloud.unknown = 1;
        Instant gap = Instant.now();
        servers.listIfDue(gap);

        assertThat(serversSight().since()).isBefore(gap);
    }

    @Test
    void aFailureOfKafkaDoesNotRepeatTheListingAtOnce() throws Exception {
        cloud.add("new", "building", "spawning");
        sink.refuses = event -> true;
        assertThatThrownBy(() -> servers.listIfDue(Instant.now())).isInstanceOf(IOException.class);
        servers.listIfDue(Instant.now());

        assertThat(cloud.calls).containsOnlyOnce("servers");
    }

    @Test
    void aCellThatIsDownIsAProblem() throws Exception {
        cloud.unknown = 2;
        servers.listIfDue(Instant.now());

        assertThat(serversSight().problem()).contains("2 servers as UNKNOWN");
    }

    @Test
    void aFailedReadIsNeverAMissingServer() throws Exception {
        cloud.fails = "inspect hidden"::equals;
        Stream.of("hidden", "hidden", "gone").forEach(servers::ask);
        servers.answerOne();
        servers.answerOne();

        assertThat(sink.all(Event.Reading.class))
                .extracting(Event.Reading::serverId, Event.Reading::snapshot)
                .containsExactly(tuple("gone", null));
        assertThat(serversSight().problem()).isEqualTo("Nova failed inspect hidden");
    }
}
