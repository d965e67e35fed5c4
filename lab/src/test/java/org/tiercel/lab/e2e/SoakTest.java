package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.tiercel.bus.Topic;
import org.tiercel.core.Finding;
import org.tiercel.core.FindingChange;
import org.tiercel.core.Operation;
import org.tiercel.core.Words;
import org.tiercel.lab.Lab;
import org.tiercel.lab.e2e.Errands.Errand;
import org.tiercel.rules.audit.Audit;

/** Several users do valid things at random, with no fault. Whatever Tiercel repairs or calls critical is a mistake. */
@Tag("long")
@Tag("soak")
class SoakTest extends WithSpies {
    private static final int FULL_RUN = 30;
    private static final int MINUTES = Integer.getInteger("soak.minutes", FULL_RUN);
    private static final int USERS = 4;

    /** Enough for the audit to come by, and to look a second time. */
    private static final Duration AUDITED = Audit.GRACE.plusSeconds(45);

    /** The lab keeps no deleted server, offloads as part of each shelve, and evacuates only from a failed host. */
    private static final Set<Operation> OUT_OF_REACH =
            Set.of(Operation.RESTORE, Operation.SHELVE_OFFLOAD, Operation.EVACUATE);

    private final long seed = Long.getLong("seed", System.nanoTime());
    private final Random shuffler = new Random(seed);
    private final List<Errand> deck = new ArrayList<>();
    private final Map<Enum<?>, Integer> completed = new ConcurrentHashMap<>();
    private final List<Throwable> mishaps = new CopyOnWriteArrayList<>();
    private final List<NovaDoor> otherDoors = new ArrayList<>();

    /** With a door before each of the other services too. */
    @Override
    void open(Lab lab, Path folder) throws IOException {
        super.open(lab, folder);
        var environment = new HashMap<>(lab.environment());
        environment.put("OS_COMPUTE_ENDPOINT_OVERRIDE", door.url());
        var variables =
                Map.of("volumev3", "BLOCK_STORAGE", "network", "NETWORK", "image", "IMAGE", "placement", "PLACEMENT");
        for (var service : variables.entrySet()) {
            var other = new NovaDoor(nova.endpointOf(service.getKey()));
            otherDoors.add(other);
            environment.put("OS_" + service.getValue() + "_ENDPOINT_OVERRIDE", other.url());
        }
        tiercel = new Tiercel(folder, environment);
    }

    /** The default mode does not turn redelivery on. */
    @Override
    String redelivery() {
        return "auto";
    }

    @Override
    String settings() {
        return "audit: {every: 20s}";
    }

    @Override
    void close() {
        super.close();
        otherDoors.forEach(NovaDoor::close);
    }

    @Test
    void randomValidOperationsAreLeftAlone() throws Exception {
        System.out.println("Soaking for " + MINUTES + " minutes with -Dseed=" + seed);
        var admin = new Tenant(nova);
        Grounds grounds;
        try {
            grounds = Grounds.lay(admin, this::afterwards);
        } finally {
            afterwards(admin::deleteEverything);
        }
        Instant end = Instant.now().plus(Duration.ofMinutes(MINUTES));
        IntStream.range(0, USERS)
                .mapToObj(user -> CompletableFuture.runAsync(
                        () -> work(user, admin, grounds, end), job -> new Thread(job, "user-" + user).start()))
                .toList()
                .forEach(CompletableFuture::join);
        var kinds = Stream.<Enum<?>>concat(Stream.of(Operation.values()), Stream.of(Errand.values()))
                .filter(kind -> !OUT_OF_REACH.contains(kind))
                .toList();
        kinds.forEach(kind -> System.out.printf("%5d %s%n", completed.getOrDefault(kind, 0), Words.of(kind)));
        mishaps.forEach(Throwable::printStackTrace);

        try {
            holdsFor(AUDITED, this::assertLeftAlone);
        } finally {
            findingsEver().forEach(System.out::println);
        }
        assertThat(mishaps).as("errands that the cloud did not complete").isEmpty();
        assertThat(completed).containsKey(Operation.CREATE);
        var deadlines = tiercel.command("deadlines");
        System.out.println(deadlines.output());
        assertThat(deadlines.output()).containsPattern("create +spawning +[1-9]");
        assertThat(otherDoors)
                .filteredOn(other -> !other.wasUsed())
                .as("services that Tiercel reached without their door")
                .isEmpty();
        if (MINUTES >= FULL_RUN) {
            assertThat(completed.keySet()).containsAll(kinds);
        }
    }

    /** A user whose errand fails starts afresh, so that one mishap does not hide what the rest of the run would show. */
    private void work(int number, Tenant admin, Grounds grounds, Instant end) {
        var user = new Tenant(number % 2 == 0 ? lab.novaAsDemo() : nova);
        var random = new Random(seed + number + 1);
        Duration longWhile = MINUTES >= FULL_RUN ? AUDITED : Duration.ofSeconds(3L * MINUTES);
        while (Instant.now().isBefore(end)) {
            try {
                var errands = new Errands(
                        user, admin, grounds, random, longWhile, kind -> completed.merge(kind, 1, Integer::sum));
                while (Instant.now().isBefore(end)) {
                    errands.run(draw());
                }
            } catch (RuntimeException | AssertionError e) {
                mishaps.add(e);
            } finally {
                user.deleteEverything();
            }
        }
    }

    /** From a shuffled deck, so that every errand comes up before any does again. */
    private synchronized Errand draw() {
        if (deck.isEmpty()) {
            deck.addAll(List.of(Errand.values()));
            Collections.shuffle(deck, shuffler);
        }
        return deck.remove(deck.size() - 1);
    }

    private void assertLeftAlone() throws Exception {
        assertThat(repairs()).isEmpty();
        assertThat(door.changes()).isEmpty();
        assertThat(otherDoors).allSatisfy(other -> assertThat(other.changes()).isEmpty());
        assertNobodyFenced();
        assertThat(findingsEver())
                .filteredOn(finding -> finding.severity() == Finding.Severity.CRITICAL)
                .isEmpty();
    }

    /** Every version of each, since a finding's severity can change. */
    private List<Finding> findingsEver() throws Exception {
        return Topics.of(tiercel).read(Topic.FINDINGS, began).stream()
                .map(FindingChange::finding)
                .toList();
    }
}
