package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Crashes between two messages of a request, which only a drill can aim at. */
@Tag("long")
@Tag("drill")
class BetweenMessagesTest extends WithSpies {
    private static final Pattern HELD = Pattern.compile("held; the server is (\\w+)");

    @Override
    boolean hasNetwork() {
        return false;
    }

    @Override
    String settings() {
        return "audit: {every: 30s}";
    }

    @Override
    String redelivery() {
        return "auto";
    }

    @TempDir
    private Path own;

    private void plan(String request, String fault, String message) throws IOException {
        Plans.write(own, request, fault, fault.endsWith("-cast") ? 0 : 5, message);
    }

    /** Runs the plans, each of which must leave the cloud sound and its server in one of these states. */
    private void drillLeaves(String... states) throws Exception {
        String log = drill();
        assertThat(HELD.matcher(log).results().map(held -> held.group(1)))
                .as(log)
                .containsExactlyInAnyOrder(states);
    }

    private String drill() throws Exception {
        Files.writeString(own.resolve("drill.yaml"), lab.run("proxies", "settings"));
        try (var drill = new Tiercel(own, lab.environment())) {
            drill.launch("drill", "run", "--consent=lab", "--with-tiercel", "--url=" + tiercel.url());
            await().atMost(Duration.ofMinutes(20)).until(() -> !drill.isAlive());
            return drill.log();
        }
    }

    /** The lab kills its services to point them at the proxies, so their repairs are left out. */
    private List<String> verified() throws Exception {
        var verified = repairs().stream()
                .filter(repair -> repair.path("state").asText().equals("verified"))
                .toList();
        return texts(verified, "/kind").stream()
                .filter(kind -> !kind.matches("restart-service|.*able-compute"))
                .toList();
    }

    @Test
    void whatAnApiLeavesHalfWayIsUndone() throws Exception {
        plan("stop", "sender-crash", "nova-api|mariadb|sql|INSERT instance_actions|mariadb");
        plan("resize", "sender-crash", "nova-api|rabbitmq|cast|conductor migrate_server|nova-conductor");
        plan("resize", "receiver-crash", "nova-compute|neutron-server|rest|GET /v2.0/networks|neutron-server");
        plan("attach", "sender-crash", "cinder-api|mariadb|sql|UPDATE volume_attachment|mariadb");

        drillLeaves("ACTIVE", "ACTIVE", "ACTIVE", "ACTIVE");
        assertThat(verified())
                .containsExactlyInAnyOrder("abandon-request", "abandon-request", "match-guest", "release-attachment");
    }

    @Test
    void whatTheConductorDropsIsEnded() throws Exception {
        plan("create", "unrouted-cast", "nova-conductor|rabbitmq|cast|compute build_and_run_instance|nova-compute");
        plan("stop", "receiver-crash", "nova-conductor|mariadb|sql|UPDATE instance_actions|mariadb");

        drillLeaves("ERROR", "SHUTOFF");
        assertThat(verified()).containsExactlyInAnyOrder("fail-build", "finish-stop");
    }

    @Test
    void aBuildWhoseBuildRequestStandsIsDeletedOnApprovalAndLeavesNoRow() throws Exception {
        plan("create", "sender-crash", "nova-conductor|mariadb|sql|DELETE build_requests|mariadb");
        var approval = CompletableFuture.supplyAsync(() -> {
            JsonNode repair = await().atMost(Duration.ofMinutes(10))
                    .ignoreExceptions()
                    .until(this::repairsOfServers, all -> !all.isEmpty())
                    .get(0);
            assertThat(door.changes("os resetState")).isEmpty();
            return assertDoesNotThrow(
                    () -> tiercel.command("approve", repair.path("id").asText(), "--yes")
                            .output());
        });

        drill();

        assertThat(approval.join()).contains("delete-build-request", "Repair verified");
        assertThat(nova.call("GET", "/servers?name=tiercel-drill", null).body().path("servers"))
                .isEmpty();
    }

    private List<JsonNode> repairsOfServers() throws Exception {
        return repairs().stream()
                .filter(repair -> repair.at("/subject/type").asText().equals("server"))
                .toList();
    }

    @Test
    void whatAComputeHadOnlyPreparedIsRunAgain() throws Exception {
        // A spy that has never seen a guest cannot tell that there is none.
        for (String host : List.of("compute-2", "compute-3")) {
            active("on-" + host, host);
        }
        plan("resize", "sender-crash", "other-compute|rabbitmq|cast|compute resize_instance|nova-compute");
        plan("resize", "sender-crash", "other-compute|rabbitmq|call|conductor InstanceInfoCache.save|nova-conductor");
        plan("attach", "sender-crash", "nova-compute|cinder-api|rest|PUT /v3/{id}/attachments/{id}|cinder-api");

        drillLeaves("VERIFY_RESIZE", "VERIFY_RESIZE", "ACTIVE");
        assertThat(verified()).containsExactly("redeliver", "redeliver", "redeliver");
    }
}
