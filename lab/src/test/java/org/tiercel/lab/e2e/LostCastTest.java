package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A cast goes nowhere, and Tiercel says so and finishes the request. */
class LostCastTest extends OnTheLab {
    private static final String HOST = "compute-1";

    @Test
    void finishesEachLostRequestOfOneServer() throws Exception {
        String id = active("web-1", HOST);
        tiercel.run();

        mend("stop", lose(HOST, "stop_instance", id, nova::stop), id, "SHUTOFF", "finish-stop");
        assertThat(door.changes()).containsExactly("os resetState state active", "os stop null");
        assertThat(lab.guests()).doesNotContainKey(id);

        mend("start", lose(HOST, "start_instance", id, nova::start), id, "ACTIVE", "finish-start");
        assertThat(door.changes()).containsExactly("os resetState state error", "reboot type HARD");
        String started = guest(id);

        mend("soft reboot", lose(HOST, "reboot_instance", id, nova::softReboot), id, "ACTIVE", "finish-reboot");
        assertThat(door.changes()).containsExactly("os resetState state active", "reboot type SOFT");
        String rebooted = guest(id);
        assertThat(rebooted).isNotEqualTo(started);

        mend("hard reboot", lose(HOST, "reboot_instance", id, nova::hardReboot), id, "ACTIVE", "finish-reboot");
        assertThat(door.changes()).containsExactly("reboot type HARD");
        assertThat(guest(id)).isNotEqualTo(rebooted);

        mend("delete", lose(HOST, "terminate_instance", id, nova::delete), id, "gone", "finish-delete");
        assertThat(door.changes()).containsExactly("os resetState state active", "DELETE");
        assertThat(lab.guests()).doesNotContainKey(id);
        assertThat(nova.hasAllocation(id)).isFalse();
    }

    @Test
    void failsALostBuildAndGivesBackItsAllocation() throws Exception {
        tiercel.run();
        var id = new AtomicReference<String>();
        Instant bound =
                lose("compute." + HOST, "build_and_run_instance", () -> id.updateAndGet(none -> ask("web-2", HOST)));
        assertThat(nova.hasAllocation(id.get())).isTrue();

        JsonNode finding = mend("build", bound, id.get(), "ERROR", "fail-build");

        assertThat(finding.path("summary").asText()).isEqualTo("web-2 is stuck in BUILD (scheduling)");
        assertThat(finding.path("cause").asText()).contains("nova-compute on " + HOST);
        assertThat(nova.hasAllocation(id.get())).isFalse();
        assertThat(lab.guests()).doesNotContainKey(id.get());
        assertThat(tiercel.list("requests/" + finding.path("request_id").asText()))
                .singleElement()
                .satisfies(
                        trace -> assertThat(trace.path("timeline").toString()).contains("build_and_run_instance"));
        assertThat(tiercel.get("/metrics").body()).contains("tiercel_findings_opened_total{kind=\"lost-cast\",} 1.0");
        assertNoSecretWasKept();
    }

    @Test
    void onlyProposesToDeleteABuildRequestThatNeverReachedTheConductor() throws Exception {
        tiercel.run();
        afterwards(lab::restartComputes);
        var id = new AtomicReference<String>();
        Instant bound =
                lose("conductor", "schedule_and_build_instances", () -> id.updateAndGet(none -> ask("web-3", null)));

        var reported = hooks.awaitOne("finding.opened", "lost-cast", id.get());
        assertWithin(10, "lost cast to the conductor reported", Duration.between(bound, reported.at()));
        String repair = hooks.awaitOne("repair.proposed", "delete-build-request", id.get())
                .body()
                .at("/data/id")
                .asText();
        await().during(Duration.ofSeconds(5))
                .atMost(Tiercel.PATIENCE)
                .failFast(() -> !door.changes().isEmpty())
                .until(() -> true);
        assertThat(nova.state(id.get())).contains("BUILD/scheduling");

        assertThat(tiercel.command("approve", repair).status())
                .as("unconfirmed")
                .isEqualTo(2);
        assertThat(door.changes()).isEmpty();
        var approval = tiercel.command("approve", repair, "--yes");
        assertThat(approval.status()).as(approval.output()).isZero();
        assertThat(nova.state(id.get())).isEmpty();
        hooks.awaitOne("finding.resolved", "lost-cast", id.get());
    }

    /** @return the finding, as its webhook gave it */
    private JsonNode mend(String what, Instant bound, String id, String state, String repair) {
        door.forget();
        var reported = hooks.awaitOne("finding.opened", "lost-cast", id);
        assertWithin(10, "lost " + what + " reported", Duration.between(bound, reported.at()));
        assertThat(reported.signature()).startsWith("v1,");
        var verified = hooks.awaitOne("repair.verified", repair, id);
        assertWithin(30, "lost " + what + " mended", Duration.between(bound, verified.at()));
        assertThat(nova.state(id).orElse("gone")).isEqualTo(state);
        hooks.awaitOne("finding.resolved", "lost-cast", id);
        hooks.received().clear();
        return reported.body().path("data");
    }

    /** Its line in {@code lab guests}, which ends with the id of its process. */
    private String guest(String id) {
        return lab.run("guests")
                .lines()
                .filter(line -> line.contains(id))
                .findFirst()
                .orElseThrow();
    }

    /** Every Fernet token begins so, and each cast holds one. */
    private void assertNoSecretWasKept() throws IOException {
        try (var files = Files.walk(folder)) {
            var kept = new StringBuilder();
            for (Path file : files.filter(path -> path.toString().endsWith(".log") && Files.isRegularFile(path))
                    .toList()) {
                kept.append(Files.readString(file, StandardCharsets.ISO_8859_1));
            }
            assertThat(Stream.of("build_and_run_instance", "gAAAA", "admin_password", "lab:lab@")
                            .filter(text -> kept.indexOf(text) >= 0))
                    .containsExactly("build_and_run_instance");
        }
    }
}
