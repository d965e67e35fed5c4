package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Checks that take minutes. {@code .ci/long} runs them. */
@Tag("long")
@Tag("quiet")
class LongTest extends OnTheLab {
    @Test
    void findsAndMendsAServerThatWasStuckBeforeTiercelFirstRan() throws Exception {
        String id = active("old", "compute-1");

        lose("compute-1", "stop_instance", id, nova::stop);
        Stream.of("tiercel.tap", "tiercel.info").forEach(this::purge);

        tiercel.run();

        var finding = hooks.awaitOne("finding.opened", "lost-cast", id).body().path("data");
        assertThat(finding.path("evidence").findValuesAsText("source"))
                .contains("api")
                .doesNotContain("cast", "notification");
        hooks.awaitOne("repair.verified", "finish-stop", id);
        assertThat(nova.state(id)).contains("SHUTOFF");
    }

    @Test
    void onlyProposesToFinishARebootThatARestartedComputeDropped() throws Exception {
        String id = active("web-1", "compute-2");
        tiercel.run();
        afterwards(lab::restartComputes);
        // The compute sends its receipt, and waits for the conductor before it changes the task.
        inject("freeze", "thaw", "nova-conductor");
        nova.softReboot(id);
        await().atMost(Tiercel.PATIENCE)
                .until(() ->
                        tiercel.get("/api/v1/requests/" + requestOf(id)).body().contains("compute_reboot_instance"));
        lab.run("kill", "compute-2");
        lab.run("thaw", "nova-conductor");
        lab.run("start", "compute-2");

        assertThat(hooks.awaitOne("finding.opened", "stuck-request", id)
                        .body()
                        .at("/data/reason")
                        .asText())
                .isEqualTo("owner-restarted");
        String repair =
                tiercel.awaitOne("repairs", id, "state", "proposed").path("id").asText();
        assertThat(door.changes()).isEmpty();
        var approval = tiercel.command("approve", repair);
        assertThat(approval.status()).as(approval.output()).isZero();
        assertThat(nova.state(id)).contains("ACTIVE");
    }

    private String requestOf(String serverId) {
        return nova.call("GET", "/servers/" + serverId + "/os-instance-actions", null)
                .body()
                .at("/instanceActions/0/request_id")
                .asText();
    }

    @Test
    void fiveMinutesOfOrdinaryUseRaiseNothing() throws Exception {
        tiercel.run();
        var random = new Random(1);
        for (Instant end = Instant.now().plus(Duration.ofMinutes(5));
                Instant.now().isBefore(end); ) {
            var ids = IntStream.range(0, 4)
                    .mapToObj(i -> ask("soak", "compute-" + (1 + random.nextInt(3))))
                    .toList();
            nova.delete(ids.get(0));
            var rest = ids.subList(1, ids.size());
            all(rest, id -> {}, "ACTIVE");
            all(rest, random.nextBoolean() ? nova::softReboot : nova::hardReboot, "ACTIVE");
            all(rest, nova::stop, "SHUTOFF");
            all(rest, nova::start, "ACTIVE");
            nova.stop(rest.get(0));
            all(rest, nova::delete, "gone");
        }
        assertQuietFor(Duration.ofSeconds(10));
        assertThat(tiercel.list("findings")).isEmpty();
    }

    private void all(List<String> ids, Consumer<String> request, String state) {
        ids.forEach(request);
        ids.forEach(id -> awaitState(id, state));
    }

    private void purge(String queue) {
        if (lab.run("rabbitmqctl", "list_queues", "name").lines().anyMatch(queue::equals)) {
            lab.run("rabbitmqctl", "purge_queue", queue);
        }
    }
}
