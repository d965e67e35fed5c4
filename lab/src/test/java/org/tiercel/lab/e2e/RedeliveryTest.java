package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A lost cast is published again, and its request ends as if nothing had happened. */
@Tag("long")
@Tag("faults")
class RedeliveryTest extends OnTheLab {
    private static final String HOST = "compute-1";

    private void run(String mode) throws IOException {
        configure("repairs: {default: auto, redeliver: %s, per-minute: 100, brake: {requests: 100}}".formatted(mode));
        tiercel.run();
    }

    @Test
    void finishesEachLostRequestOnce() throws Exception {
        // Each request, with its cast and the state that it ends in.
        String[][] requests = {
            {"stop_instance", "{\"os-stop\": null}", "SHUTOFF"},
            {"start_instance", "{\"os-start\": null}", "ACTIVE"},
            {"pause_instance", "{\"pause\": null}", "PAUSED"},
            {"unpause_instance", "{\"unpause\": null}", "ACTIVE"},
            {"reboot_instance", "{\"reboot\": {\"type\": \"SOFT\"}}", "ACTIVE"},
            {"snapshot_instance", "{\"createImage\": {\"name\": \"redelivered\"}}", "ACTIVE"},
            {"rebuild_instance", "{\"rebuild\": {\"imageRef\": \"IMAGE\"}}", "ACTIVE"},
            {"suspend_instance", "{\"suspend\": null}", "SUSPENDED"}
        };
        run("auto");
        var built = new AtomicReference<String>();
        Instant bound = lose(
                "compute." + HOST, "build_and_run_instance", () -> built.updateAndGet(none -> ask("again-1", HOST)));
        String id = built.get();
        Duration took = Duration.between(bound, redelivered(id, "ACTIVE"));
        assertThat(lab.guests()).containsEntry(id, HOST);
        String image = nova.call("GET", "/servers/" + id, null)
                .body()
                .at("/server/image/id")
                .asText();
        afterwards(() -> images("redelivered").forEach(this::deleteImage));

        for (String[] request : requests) {
            lose(
                    HOST,
                    request[0],
                    id,
                    server -> assertThat(nova.act(server, request[1].replace("IMAGE", image)))
                            .isEqualTo(202));
            redelivered(id, request[2]);
            assertThat(events(id)).containsOnlyOnce("compute_" + request[0]);
        }
        assertThat(images("redelivered")).singleElement().asString().endsWith(" active");
        lose(HOST, "terminate_instance", id, nova::delete);
        redelivered(id, "gone");

        assertThat(door.changes()).as("resets").isEmpty();
        assertNoTokenWasKept();
        assertWithin(15, "lost build ACTIVE", took);
    }

    @Test
    void carriesABatchAndEachHopOfAResize() throws Exception {
        String id = active("again-2", HOST);
        run("auto");
        lose(HOST, "resize_instance", id, server -> nova.act(server, "{\"resize\": {\"flavorRef\": \"2\"}}"));
        redelivered(id, "VERIFY_RESIZE");
        assertThat(events(id))
                .containsOnlyOnce("compute_prep_resize", "compute_resize_instance", "compute_finish_resize");
        nova.act(id, "{\"confirmResize\": null}");
        awaitState(id, "ACTIVE");

        String image = nova.call("GET", "/servers/" + id, null)
                .body()
                .at("/server/image/id")
                .asText();
        afterwards(lab::restartComputes);
        afterwards(() -> batch().forEach(nova::delete));
        lose(
                "conductor",
                "schedule_and_build_instances",
                () -> nova.call("POST", "/servers", """
                {"server": {"name": "again-batch", "flavorRef": "1", "imageRef": "%s", "networks": "none",
                 "min_count": 2, "max_count": 2}}""".formatted(image))
                        .body()
                        .at("/server/id")
                        .asText());
        assertThat(batch()).hasSize(2).allSatisfy(server -> {
            awaitState(server, "ACTIVE");
            assertThat(events(server)).containsExactly("compute__do_build_and_run_instance");
        });
        assertThat(tiercel.list("repairs"))
                .extracting(repair -> repair.path("kind").asText())
                .containsExactly("redeliver", "redeliver");
    }

    @Test
    void sendsNothingToAReceiverThatWasSlowOrHasRestarted() throws Exception {
        String id = active("again-3", HOST);
        run("auto");
        inject("freeze", "thaw", HOST);
        nova.softReboot(id);
        assertQuietFor(Duration.ofSeconds(12));
        lab.run("thaw", HOST);
        awaitState(id, "ACTIVE");
        assertThat(events(id)).containsExactly("compute_reboot_instance");
        awaitNoOpenFinding();

        // A starting compute leaves this task as it is, so the finding outlives the restart.
        assertThat(tiercel.command("pause").status()).isZero();
        lose(HOST, "suspend_instance", id, server -> nova.act(server, "{\"suspend\": null}"));
        hooks.awaitOne("repair.proposed", "redeliver", id);
        lab.run("restart", HOST);
        tiercel.awaitOne("repairs", id, "state", "skipped");
        assertThat(events(id)).isEmpty();
        assertThat(tiercel.command("resume").status()).isZero();
        hooks.awaitOne("repair.verified", "repeat-request", id);
        assertThat(nova.state(id)).contains("SUSPENDED");
        assertThat(events(id)).containsExactly("compute_suspend_instance");
    }

    @Test
    void withoutItRequestsEndTruthfullyOrAreLeftToAPerson() throws Exception {
        String paused = active("plain-1", HOST);
        String running = active("plain-2", HOST);
        String stopped = active("plain-3", HOST);
        String rebuilt = active("plain-4", HOST);
        String shelved = active("plain-5", HOST);
        nova.stop(stopped);
        awaitState(stopped, "SHUTOFF");
        String image = nova.call("GET", "/servers/" + rebuilt, null)
                .body()
                .at("/server/image/id")
                .asText();
        afterwards(() -> Stream.of("abandoned", "plain-5-shelved")
                .flatMap(name -> images(name).stream())
                .forEach(this::deleteImage));
        run("off");

        lose(HOST, "rebuild_instance", rebuilt, server -> {
            nova.act(paused, "{\"pause\": null}");
            nova.act(running, "{\"createImage\": {\"name\": \"abandoned\"}}");
            nova.act(stopped, "{\"createImage\": {\"name\": \"abandoned\"}}");
            nova.act(shelved, "{\"shelve\": null}");
            nova.act(server, "{\"rebuild\": {\"imageRef\": \"%s\"}}".formatted(image));
        });

        new Leftovers(this).approve(shelved);
        List.of(paused, shelved).forEach(id -> hooks.awaitOne("repair.verified", "repeat-request", id));
        List.of(running, stopped).forEach(id -> hooks.awaitOne("repair.verified", "abandon-request", id));
        awaitState(shelved, "SHELVED_OFFLOADED");
        assertThat(Stream.of(paused, running, stopped).map(id -> nova.state(id).orElseThrow()))
                .containsExactly("PAUSED", "ACTIVE", "SHUTOFF");
        assertThat(lab.guests()).containsKey(running).doesNotContainKeys(stopped, shelved);
        String imageId = tiercel.awaitOne("findings", running, "kind", "lost-cast")
                .at("/details/image_id")
                .asText("none");
        new Leftovers(this).awaitMended(imageId, "image-abandoned");
        await().atMost(Tiercel.PATIENCE)
                .untilAsserted(() -> assertThat(images("abandoned")).isEmpty());
        assertThat(images("plain-5-shelved"))
                .as("the image of the shelve that was repeated")
                .anyMatch(line -> line.endsWith(" active"));
        assertThat(tiercel.awaitOne("repairs", rebuilt, "state", "skipped")
                        .path("note")
                        .asText())
                .contains("already names the new image");
        assertThat(tiercel.awaitOne("findings", rebuilt, "state", "open")
                        .path("commands")
                        .toString())
                .contains("openstack server rebuild");
    }

    /** @return when the repair was verified */
    private Instant redelivered(String id, String state) {
        Instant at = hooks.awaitOne("repair.verified", "redeliver", id).at();
        assertThat(nova.state(id).orElse("gone")).isEqualTo(state);
        hooks.awaitOne("finding.resolved", "lost-cast", id);
        hooks.received().clear();
        return at;
    }

    /** Of the server's latest action. A handler that ran twice is there twice. */
    private List<String> events(String id) {
        String path = "/servers/" + id + "/os-instance-actions";
        String request = nova.call("GET", path, null)
                .body()
                .at("/instanceActions/0/request_id")
                .asText();
        return nova.call("GET", path + "/" + request, null).body().findValuesAsText("event");
    }

    private List<String> batch() {
        return nova.call("GET", "/servers?name=again-batch", null).body().findValuesAsText("id");
    }

    /** Each as its id and its status. */
    private List<String> images(String name) {
        return lab.run("openstack", "image", "list", "--name", name, "-f", "value", "-c", "ID", "-c", "Status")
                .lines()
                .toList();
    }

    private void deleteImage(String line) {
        lab.run("openstack", "image", "delete", line.substring(0, line.indexOf(' ')));
    }

    /** Every Fernet token begins so. The folder has Kafka's and ZooKeeper's data, and the log. */
    private void assertNoTokenWasKept() throws IOException {
        var found = new HashSet<String>();
        try (var files = Files.walk(folder)) {
            for (Path file : files.filter(path ->
                            Files.isRegularFile(path) && !path.toString().endsWith("index"))
                    .toList()) {
                String text = Files.readString(file, StandardCharsets.ISO_8859_1);
                Stream.of("publish the cast", "gAAAAAB", "_context_auth_token")
                        .filter(text::contains)
                        .forEach(found::add);
            }
        }
        assertThat(found).containsExactly("publish the cast");
    }
}
