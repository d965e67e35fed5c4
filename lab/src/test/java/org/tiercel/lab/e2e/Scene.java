package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.extension.ExtendWith;
import org.tiercel.lab.Lab;
import org.tiercel.lab.LabExtension;
import org.tiercel.lab.Nova;

/** A Tiercel beside the real OpenStack, and the means to break the one and judge the other. */
@ExtendWith(LabExtension.class)
abstract class Scene {
    private static final Path LOGS = Path.of(System.getProperty("tiercel.root"), "lab", "target", "tiercel-logs");

    Path folder;
    Lab lab;
    Nova nova;
    Hooks hooks;
    NovaDoor door;
    Tiercel tiercel;

    private final Deque<Runnable> undo = new ArrayDeque<>();
    private final List<String> servers = new ArrayList<>();

    void open(Lab lab, Path folder) throws IOException {
        this.folder = folder;
        this.lab = lab;
        nova = lab.nova();
        // A compute that the last test started again takes seconds to report, and gets no build until then.
        await().atMost(Tiercel.PATIENCE)
                .until(() -> Lab.COMPUTES.stream()
                        .allMatch(host ->
                                nova.compute(host).path("state").asText().equals("up")));
        Litter.clear(lab);
        hooks = new Hooks();
        door = new NovaDoor(nova.endpoint());
        var environment = new HashMap<>(lab.environment());
        environment.put("OS_COMPUTE_ENDPOINT_OVERRIDE", door.url());
        tiercel = new Tiercel(folder, environment);
        configure("repairs: {default: auto}");
    }

    void configure(String repairs) throws IOException {
        Files.writeString(folder.resolve("tiercel.yaml"), """
                cloud: lab
                bus: {urls: ["%s"]}
                http: {listen: "127.0.0.1:0"}
                webhooks: [{url: "%s"}]
                %s
                """.formatted(lab.busUrl(), hooks.url(), repairs));
    }

    void close() {
        tiercel.close();
        hooks.close();
        door.close();
    }

    static void keepLog(TestInfo test, String log) throws IOException {
        keepLog(test.getTestMethod().orElseThrow().getName(), log);
    }

    static void keepLog(String name, String log) throws IOException {
        Files.createDirectories(LOGS);
        Files.writeString(LOGS.resolve(name + ".log"), log);
    }

    void undoFaults() {
        while (!undo.isEmpty()) {
            undo.pop().run();
        }
    }

    void deleteServers() {
        for (String id : servers) {
            nova.act(id, "{\"os-resetState\": {\"state\": \"error\"}}");
            nova.call("DELETE", "/servers/" + id, null);
        }
        await().atMost(Tiercel.PATIENCE)
                .until(() -> servers.stream().allMatch(id -> nova.state(id).isEmpty()));
        servers.clear();
        Litter.clear(lab);
    }

    /** Injects a fault, which is undone after the test if the test does not undo it itself. */
    void inject(String fault, String remedy, String target) {
        undo.push(() -> lab.run(remedy, target));
        lab.run(fault, target);
    }

    void afterwards(Runnable action) {
        undo.addLast(action);
    }

    String ask(String name, String host) {
        String id = nova.boot(name, host);
        servers.add(id);
        return id;
    }

    String active(String name, String host) {
        String id = ask(name, host);
        awaitState(id, "ACTIVE");
        return id;
    }

    /** {@code gone} for a server that is. */
    void awaitState(String id, String state) {
        await().atMost(Tiercel.PATIENCE)
                .pollInterval(Duration.ofMillis(300))
                .untilAsserted(() -> assertThat(nova.state(id).orElse("gone")).isEqualTo(state));
    }

    /**
     * Unbinds the queue until a request's cast has been sent to it.
     *
     * @param request makes the request, and returns its server's id
     * @return when the queue was bound again
     */
    Instant lose(String queue, String method, Supplier<String> request) throws Exception {
        try (var tap = new QueueTap(lab, queue)) {
            tap.unbind();
            tap.awaitMessage(method, request.get());
        }
        return Instant.now();
    }

    Instant lose(String host, String method, String id, Consumer<String> request) throws Exception {
        return lose("compute." + host, method, () -> {
            request.accept(id);
            return id;
        });
    }

    /** Holds for the whole time: no call, no repair, and no finding that claims a request dead. */
    void assertQuietFor(Duration time) {
        await().during(time)
                .atMost(time.plus(Tiercel.PATIENCE))
                .pollInterval(Duration.ofSeconds(1))
                .failFast(this::assertQuiet)
                .until(() -> true);
    }

    void assertQuiet() throws Exception {
        assertThat(door.changes()).isEmpty();
        assertThat(tiercel.list("findings"))
                .extracting(finding -> finding.path("kind").asText())
                .as(tiercel.log())
                .doesNotContain("stuck-request", "lost-cast");
        assertThat(tiercel.list("repairs")).isEmpty();
    }

    void awaitNoOpenFinding() {
        await().atMost(Tiercel.PATIENCE)
                .untilAsserted(
                        () -> assertThat(tiercel.list("findings?state=open")).isEmpty());
    }

    /** Checks a promised time, and prints it for the record. */
    static void assertWithin(int seconds, String what, Duration took) {
        System.out.printf(Locale.ROOT, "%s: %.1f s (at most %d s)%n", what, took.toMillis() / 1000.0, seconds);
        assertThat(took).as(what).isLessThanOrEqualTo(Duration.ofSeconds(seconds));
    }
}
