package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.security.auth.module.UnixSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.tiercel.bus.Topic;
import org.tiercel.core.Layer;
import org.tiercel.lab.Lab;

/**
 * One Tiercel on {@code auto} for a whole class, with a spy on each host and a fence for each compute. Each test begins
 * with a healthy cloud and sees only its own findings, repairs, calls and webhooks. As root, each host has its network.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class WithSpies extends Scene {
    static final Duration WEDGED_FOR = Duration.ofSeconds(15);
    /** Longer than a dead host may take to be fenced and evacuated. */
    static final Duration LONG_ENOUGH = Duration.ofSeconds(20);

    static final List<String> HOSTS = List.of("controller", "compute-1", "compute-2", "compute-3");

    /** @param outcome {@code called} as a call begins, and the exit status as it ends */
    record FenceCall(Instant at, String action, String host, String outcome) {}

    Instant began;

    private Path folders;
    private boolean running;
    private int logged;

    boolean hasNetwork() {
        return new UnixSystem().getUid() == 0;
    }

    void assumeNetwork() {
        assumeTrue(hasNetwork(), "The lab's network needs root.");
    }

    String redelivery() {
        return "off";
    }

    /** More lines of tiercel.yaml. */
    String settings() throws Exception {
        return "";
    }

    void enrol() {
        lab.run("spies", "enrol", "--config", folder.resolve("tiercel.yaml").toString());
    }

    @BeforeAll
    void makeTheNetwork(Lab lab, @TempDir Path folders) {
        this.lab = lab;
        this.folders = folders;
        if (hasNetwork()) {
            lab.run("network", "up");
        }
    }

    @BeforeEach
    void begin() throws Exception {
        if (!running) {
            start();
        }
        hooks.forget();
        door.forget();
        began = Instant.now();
    }

    /** The servers of compute-2 have local disks, as far as Tiercel knows. */
    private void start() throws Exception {
        open(lab, Files.createTempDirectory(folders, "tiercel"));
        running = true;
        logged = 0;
        configure("""
                repairs:
                  default: auto
                  redeliver: "%s"
                  wedged-for: %ds
                  evacuations: 1            # So that their order shows.
                  restarts: {back-off: 1s}
                  brake: {services: 100}    # Or one test's faults would count against the next.
                shared-storage: [compute-1, compute-3]
                fencing:
                  agent: "%s"
                  timeout: 8s
                  hosts:
                    compute-1: {options: {plug: compute-1}}
                    compute-2: {options: {plug: compute-2}}
                    compute-3: {options: {plug: compute-3}}
                %s
                """.formatted(
                        redelivery(),
                        WEDGED_FOR.toSeconds(),
                        Path.of(System.getProperty("tiercel.root"), "lab", "fence_lab"),
                        settings()));
        enrol();
        tiercel.run();
        lab.run("spies", "start");
        awaitHealth();
        // A host that its peers have never reached is never fenced, so a test against fencing could not fail.
        await().atMost(Tiercel.PATIENCE)
                .untilAsserted(() -> assertThat(texts(tiercel.list("layers"), "/detail"))
                        .filteredOn(detail -> detail.matches(".*[2-9] peers can probe it"))
                        .hasSameSizeAs(HOSTS));
    }

    /** Where Tiercel does not find its way back to a healthy cloud, the test fails and the next gets a new one. */
    @AfterEach
    void mendTheCloud(TestInfo test) throws Exception {
        boolean mended = false;
        try {
            undoFaults();
            awaitHealth();
            deleteServers();
            mended = true;
        } finally {
            String log = tiercel.log();
            keepLog(test, log.substring(logged));
            logged = log.length();
            if (!mended) {
                stop();
                Lab.COMPUTES.forEach(host -> lab.run("power-on", host));
                lab.restartComputes();
                Lab.COMPUTES.forEach(nova::readmit);
                undoFaults();
                deleteServers();
            }
        }
    }

    @AfterAll
    void leaveTheLabAsItWas() {
        if (lab != null) {
            stop();
            lab.run("network", "down");
            lab.run("up");
        }
    }

    private void stop() {
        if (running) {
            running = false;
            lab.run("spies", "stop");
            close();
        }
    }

    void awaitHealth() {
        await().atMost(Tiercel.PATIENCE).pollInterval(Duration.ofMillis(300)).untilAsserted(() -> {
            assertThat(texts(tiercel.list("layers?state=up"), "/id"))
                    .containsAll(HOSTS.stream().map(host -> "spy:" + host).toList())
                    .containsAll(HOSTS.stream().map(host -> "host:" + host).toList())
                    .containsAll(Lab.COMPUTES.stream().map(WithSpies::compute).toList());
            assertThat(tiercel.list("findings?state=open&kind=failed-layer")).isEmpty();
            assertThat(tiercel.list("findings?state=open&kind=blind-spot")).isEmpty();
            assertThat(tiercel.list("repairs?state=running")).isEmpty();
            assertThat(Lab.COMPUTES).map(nova::compute).allSatisfy(service -> {
                assertThat(service.path("state").asText()).isEqualTo("up");
                assertThat(service.path("status").asText()).isEqualTo("enabled");
            });
        });
    }

    /** The id of the host's compute layer. */
    static String compute(String host) {
        return "nova-compute:" + host;
    }

    static List<String> texts(List<JsonNode> items, String pointer) {
        return items.stream().map(item -> item.at(pointer).asText()).toList();
    }

    /** Those of this test that have this value, such as a kind or a reason, in the field. */
    List<JsonNode> findings(String field, String value) throws Exception {
        return findings().stream()
                .filter(finding -> finding.path(field).asText().equals(value))
                .toList();
    }

    List<JsonNode> findings() throws Exception {
        return ofThisTest("findings", "opened_at");
    }

    List<JsonNode> repairs() throws Exception {
        return ofThisTest("repairs", "created_at");
    }

    private List<JsonNode> ofThisTest(String path, String time) throws Exception {
        return tiercel.list(path).stream()
                .filter(item -> Instant.parse(item.path(time).asText()).isAfter(began))
                .toList();
    }

    JsonNode awaitFinding(String reason, String subjectId) {
        return awaitAmong(this::findings, subjectId, "reason", reason, "subject", "");
    }

    JsonNode awaitRepair(String kind, String subjectId, String state) {
        return awaitAmong(this::repairs, subjectId, "kind", kind, "state", state);
    }

    private JsonNode awaitAmong(
            Callable<List<JsonNode>> items, String subjectId, String field, String value, String other, String its) {
        Predicate<JsonNode> wanted = item -> item.at("/subject/id").asText().equals(subjectId)
                && item.path(field).asText().equals(value)
                && item.path(other).asText().equals(its);
        return await("%s of %s %s".formatted(value, subjectId, its))
                .atMost(Tiercel.PATIENCE)
                .pollInterval(Duration.ofMillis(200))
                .until(items, all -> all.stream().anyMatch(wanted))
                .stream()
                .filter(wanted)
                .findFirst()
                .orElseThrow();
    }

    String layer(String id) throws Exception {
        return tiercel.list("layers").stream()
                .filter(layer -> layer.path("id").asText().equals(id))
                .map(layer -> layer.path("state").asText())
                .findFirst()
                .orElse("unknown");
    }

    /** Each time in this test that a layer was called down, however briefly. */
    List<Layer> calledDown() throws Exception {
        return Topics.of(tiercel).read(Topic.LAYERS, began).stream()
                .filter(layer -> layer.state() == Layer.State.DOWN)
                .toList();
    }

    /** By the agent's own log. */
    List<FenceCall> fenceCalls() {
        return lab.run("fence", "calls")
                .lines()
                .map(line -> line.split(" ", -1))
                .map(words -> new FenceCall(Instant.parse(words[0]), words[1], words[2], words[3]))
                .filter(call -> call.at().isAfter(began))
                .toList();
    }

    /** When the agent first said that the host's power was off. */
    Instant confirmedOff(String host) {
        return fenceCalls().stream()
                .filter(call -> call.equals(new FenceCall(call.at(), "status", host, "2")))
                .map(FenceCall::at)
                .findFirst()
                .orElseThrow(() -> new AssertionError("no status call showed " + host + " off: " + fenceCalls()));
    }

    void partition(String host, String... sides) {
        assumeNetwork();
        afterwards(() -> lab.run("heal"));
        lab.run(Stream.concat(Stream.of("partition", host, "--from"), Stream.of(sides))
                .toArray(String[]::new));
    }

    /** Returns the moment just before. */
    Instant powerOff(String host) {
        assumeNetwork();
        Instant before = Instant.now();
        inject("power-off", "power-on", host);
        return before;
    }

    void holdsFor(Duration time, ThrowingRunnable check) {
        await().during(time)
                .atMost(time.plus(Tiercel.PATIENCE))
                .pollInterval(Duration.ofSeconds(1))
                .failFast(check)
                .until(() -> true);
    }

    void assertNothingForcedDownOrEvacuated() {
        assertThat(door.changes("forced_down")).isEmpty();
        assertThat(door.changes("evacuate")).isEmpty();
    }

    void assertNobodyFenced() {
        assertThat(fenceCalls()).extracting(FenceCall::action).doesNotContain("off", "reboot");
        assertNothingForcedDownOrEvacuated();
    }

    /** The cloud is left alone while the fault lasts and as it ends, and no layer is ever called down. */
    void assertNoFalseDown(Duration time, ThrowingRunnable remedy) throws Throwable {
        holdsFor(time, this::assertNobodyFenced);
        remedy.run();
        awaitHealth();
        assertNobodyFenced();
        assertThat(calledDown()).isEmpty();
        assertThat(findings("kind", "stuck-request")).isEmpty();
    }
}
