package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.tiercel.lab.Lab;
import org.tiercel.lab.cluster.Machine;
import org.tiercel.lab.cluster.Site;

/** Three of everything, with casts being lost all the while. The proxy before Nova is the judge. */
@Tag("long")
@Tag("cluster")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterTest extends Scene {
    private static final String RESET = "os resetState state active";
    private static final String STOP = "os stop null";

    /** A cast that was lost in a gap is only called so after 75 s. */
    private static final Duration PAST_A_GAP = Duration.ofMinutes(4);

    private static final Duration PAST_A_LEASE = Duration.ofSeconds(4);

    private enum Harm {
        KILL,
        FREEZE,
        CUT
    }

    private record Server(String id, String host) {}

    private Site site;

    @BeforeAll
    void startTheCluster(Lab lab, @TempDir Path folder) throws Exception {
        open(lab, folder);
        var environment = new HashMap<>(lab.environment());
        environment.put("OS_COMPUTE_ENDPOINT_OVERRIDE", door.url());
        site = new Site(folder);
        site.start(lab.busUrl(), environment, """
                webhooks: [{url: "%s"}]
                repairs: {default: auto, per-minute: 100, brake: {requests: 100}}
                """.formatted(hooks.url()));
    }

    @BeforeEach
    void begin() throws Exception {
        site.awaitWhole();
        door.forget();
    }

    @AfterEach
    void openTheDoor() {
        door.beforeChange(() -> {});
        door.afterChange(() -> {});
    }

    private void keepLogs() throws Exception {
        var logs = new StringBuilder();
        for (Machine machine : site.machines()) {
            if (Files.exists(machine.log())) {
                logs.append("\n== " + machine + "\n" + Files.readString(machine.log()));
            }
        }
        keepLog("cluster", logs.toString());
    }

    @AfterAll
    void stopTheCluster() throws Exception {
        if (site != null) {
            keepLogs();
            site.close();
            close();
            undoFaults();
            deleteServers();
        }
    }

    private ArrayDeque<Server> servers(int count) {
        var servers = IntStream.range(0, count)
                .mapToObj(i -> Lab.COMPUTES.get(i % Lab.COMPUTES.size()))
                .map(host -> new Server(ask("web", host), host))
                .toList();
        servers.forEach(server -> awaitState(server.id(), "ACTIVE"));
        return new ArrayDeque<>(servers);
    }

    private String loseAStopOf(Server server) throws Exception {
        lose(server.host(), "stop_instance", server.id(), nova::stop);
        return server.id();
    }

    private List<String> callsFor(String id) {
        return door.changes("").stream()
                .filter(change -> change.path().contains(id))
                .map(NovaDoor.Change::words)
                .toList();
    }

    private List<JsonNode> about(Machine member, String list, String id) throws Exception {
        return site.read(member, list + "?limit=500")
                .path("items")
                .valueStream()
                .filter(item -> item.at("/subject/id").asText().equals(id))
                .toList();
    }

    private void awaitRepair(Machine member, String id, String state) {
        await().atMost(PAST_A_GAP)
                .pollInterval(Duration.ofMillis(500))
                .untilAsserted(() -> assertThat(about(member, "repairs", id))
                        .filteredOn(repair -> repair.path("kind").asText().equals("finish-stop"))
                        .extracting(repair -> repair.path("state").asText())
                        .containsExactly(state));
    }

    @Test
    @Order(1)
    void aLeaderFrozenAfterACallMakesNoOtherAndItsSuccessorFinishesTheRepair() throws Exception {
        Server server = servers(1).pop();
        Machine leader = site.leader();
        long epoch = site.read(leader, "status").path("epoch").asLong();
        var frozen = new CompletableFuture<Void>();
        door.afterChange(() -> {
            door.afterChange(() -> {});
            leader.freeze();
            frozen.complete(null);
        });
        String id = loseAStopOf(server);
        frozen.get(PAST_A_GAP.toSeconds(), TimeUnit.SECONDS);
        try {
            awaitRepair(site.membersBut(leader).get(0), id, "verified");
        } finally {
            leader.thaw();
        }

        site.awaitWhole();
        assertThat(door.changes()).containsExactly(RESET, STOP);
        for (Machine member : site.members) {
            assertThat(site.read(member, "status").path("epoch").asLong()).isGreaterThan(epoch);
            assertThat(site.answers(member, "/api/v1/stacks")).isTrue();
        }
    }

    @Test
    @Order(2)
    void aCallThatAFrozenLeaderHadJournalledArrivesOnceAndIsNotRepeated() throws Exception {
        Server server = servers(1).pop();
        Machine leader = site.leader();
        var frozen = new CompletableFuture<Void>();
        var thawed = new CompletableFuture<Void>();
        door.beforeChange(() -> {
            door.beforeChange(() -> {});
            leader.freeze();
            frozen.complete(null);
            thawed.join();
        });
        String id = loseAStopOf(server);
        frozen.get(PAST_A_GAP.toSeconds(), TimeUnit.SECONDS);
        try {
            Machine standby = site.membersBut(leader).get(0);
            awaitRepair(standby, id, "failed");
            assertThat(about(standby, "repairs", id).toString()).contains("not sent again unasked");
            assertThat(door.changes()).isEmpty();
        } finally {
            leader.thaw();
            thawed.complete(null);
        }

        awaitState(id, "ACTIVE");
        site.awaitWhole();
        assertThat(door.changes()).containsExactly(RESET);
    }

    @Test
    @Order(3)
    void theLossOfAnyOnePartOrOfTwoLeadersInARowLosesNoFindingAndDoublesNoCall() throws Exception {
        List<Callable<Machine>> parts =
                List.of(site::busiestBroker, site::leadingZooKeeper, site::detector, site::leader);
        var servers = servers(parts.size() * Harm.values().length + 2);
        var lost = new ArrayList<String>();
        for (var part : parts) {
            for (Harm harm : Harm.values()) {
                Machine victim = part.call();
                Instant began = Instant.now();
                switch (harm) {
                    case KILL -> victim.kill();
                    case FREEZE -> victim.freeze();
                    case CUT -> site.network.cut(victim);
                }
                lost.add(loseAStopOf(servers.pop()));
                awaitWatching(site.membersBut(victim));
                System.out.printf(
                        "%s %s: seen to watch after %d s%n",
                        harm, victim, Duration.between(began, Instant.now()).toSeconds());
                switch (harm) {
                    case KILL -> victim.start();
                    case FREEZE -> victim.thaw();
                    case CUT -> site.network.heal();
                }
                site.awaitWhole();
            }
        }
        Machine first = site.leader();
        first.kill();
        lost.add(loseAStopOf(servers.pop()));
        site.await(
                "a second leader",
                () -> site.leaderAmong(site.membersBut(first)).isPresent());
        Machine second = site.leaderAmong(site.membersBut(first)).orElseThrow();
        second.kill();
        lost.add(loseAStopOf(servers.pop()));

        Machine last = site.membersBut(first, second).get(0);
        for (String id : lost) {
            awaitRepair(last, id, "verified");
            assertThat(callsFor(id)).containsExactly(RESET, STOP);
            assertThat(nova.state(id)).contains("SHUTOFF");
            assertThat(about(last, "findings", id))
                    .extracting(finding -> finding.path("kind").asText())
                    .containsOnlyOnce("lost-cast");
            hooks.awaitOne("finding.opened", "lost-cast", id);
        }
        assertThat(door.changes()).hasSize(2 * lost.size());
        assertThat(site.read(last, "findings?limit=500").path("items").findValuesAsText("kind"))
                .doesNotContain("failed-layer", "stuck-request");
    }

    /** Being ready may be old news. A request made after the harm must pass through ingest, Kafka and the detectors. */
    private void awaitWatching(List<Machine> members) throws Exception {
        Instant lapsed = Instant.now().plus(PAST_A_LEASE);
        String id = ask("canary", "compute-1");
        for (Machine member : members) {
            site.await(
                    member + " to show a new request",
                    () -> !site.read(member, "requests?subject=" + id)
                            .path("items")
                            .isEmpty());
        }
        site.await(
                "the lease from before the harm to run out", () -> Instant.now().isAfter(lapsed));
        site.awaitReady(members);
        awaitState(id, "ACTIVE");
        nova.delete(id);
    }
}
