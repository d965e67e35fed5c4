package org.tiercel.lab.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.lab.Lab;
import org.tiercel.lab.LabExtension;

/** {@code tiercel drill}, with plans written as a person would write them. */
@ExtendWith(LabExtension.class)
class DrillTest {
    private static final Duration PATIENCE = Duration.ofMinutes(15);
    private static final String STOP = "nova-api|rabbitmq|cast|compute stop_instance|nova-compute";

    @TempDir
    Path folder;

    @AutoClose
    private Tiercel tiercel;

    private Lab lab;
    private Map<String, String> guests;

    @BeforeEach
    void prepare(Lab given) throws IOException {
        lab = given;
        lab.run("network", "down");
        guests = lab.guests();
        tiercel = new Tiercel(folder, lab.environment());
        var settings = (ObjectNode) Tiercel.JSON.readTree(lab.run("proxies", "settings"));
        Files.writeString(
                folder.resolve("drill.yaml"), settings.put("settle", "12s").toPrettyString());
    }

    private void plan(String request, String fault, int seconds, String message) throws IOException {
        Plans.write(folder, request, fault, seconds, message);
    }

    private void assertAllIsUndone() {
        await().atMost(PATIENCE).until(() -> !Files.exists(folder.resolve("drill-data/journal.json")));
        assertThat(lab.run("state", "compute-1")).startsWith("running");
        assertThat(lab.home().resolve("run/proxied")).doesNotExist();
        assertThat(lab.guests()).isEqualTo(guests);
        assertThat(lab.nova()
                        .call("GET", "/servers?name=tiercel-drill", null)
                        .body()
                        .toString())
                .doesNotContain("tiercel-drill");
    }

    @Test
    void aHandfulOfPlansFindsAStuckBuildAndALeakAndLeavesNothing() throws Exception {
        plan("create", "lost-cast", 0, "nova-conductor|rabbitmq|cast|compute build_and_run_instance|nova-compute");
        plan("create", "crash-before-answer", 1, "nova-scheduler|placement|rest|PUT /allocations/{id}|placement");
        plan("create", "partition", 2, "nova-api|mariadb|sql|INSERT request_specs|mariadb");
        plan("stop", "hung-hypervisor", 3, STOP);
        plan("create", "receiver-crash", 1, STOP);

        tiercel.launch("drill", "run", "--consent=lab");
        await().atMost(PATIENCE).until(() -> !tiercel.isAlive());

        assertThat(tiercel.log())
                .contains(
                        "unstable: the server stays in BUILD/scheduling",
                        "leak: the server has no host, and holds an allocation",
                        "held; the server is ACTIVE",
                        "held; the server is SHUTOFF",
                        "did not land: the request never sent that message");
        assertAllIsUndone();
        JsonNode score = Tiercel.JSON.readTree(
                tiercel.command("drill", "score", "--json").output());
        assertThat(score.at("/stock/lasting").asInt()).isEqualTo(2);
        assertThat(score.at("/stock/not_landed").asInt()).isOne();
        int watched = 0;
        for (JsonNode row : Tiercel.JSON
                .readTree(folder.resolve("drill-data/report.json").toFile())
                .path("rows")) {
            JsonNode result = row.path("stock");
            if (result.hasNonNull("injected_at")) {
                assertThat(Instant.parse(result.path("checked_at").asText()))
                        .isAfter(Instant.parse(result.path("injected_at").asText())
                                .plusSeconds(10));
                watched++;
            }
        }
        assertThat(watched).isEqualTo(4);
        assertThat(tiercel.command("drill", "run").output()).contains("Each plan has its result");
    }

    @Tag("long")
    @Tag("drill")
    @ParameterizedTest
    @CsvSource({"receiver-freeze,frozen,true", "receiver-crash,stopped,true", "receiver-freeze,frozen,false"})
    void aDrillThatIsEndedInAFaultUndoesIt(String fault, String state, boolean killed) throws Exception {
        plan("stop", fault, 3600, STOP);
        tiercel.launch("drill", "run", "--consent=lab");
        await().atMost(PATIENCE).until(() -> lab.guests().size() == guests.size() + 2);
        await().atMost(PATIENCE).until(() -> lab.run("state", "compute-1").startsWith(state));

        if (killed) {
            tiercel.kill();
        } else {
            tiercel.stop();
        }

        assertAllIsUndone();
        assertThat(folder.resolve("drill-data/results")).doesNotExist();
    }

    @Tag("long")
    @Tag("drill")
    @Test
    void aCampaignRunsFromNothingAndScoresTiercel() throws Exception {
        Process campaign = new ProcessBuilder(
                        Path.of(System.getProperty("tiercel.root"), "lab/campaign")
                                .toString(),
                        "--sample=1",
                        "--request=stop",
                        "--fault=lost-cast",
                        "--dir=" + folder.resolve("campaign"))
                .redirectError(folder.resolve("progress").toFile())
                .start();
        String printed = new String(campaign.getInputStream().readAllBytes(), UTF_8);

        assertThat(campaign.waitFor())
                .as(Files.readString(folder.resolve("progress")))
                .isZero();
        JsonNode score = Tiercel.JSON.readTree(printed);
        assertThat(printed.lines()).hasSize(1);
        assertThat(score.path("f1").asDouble()).isOne();
        assertThat(score.path("mended").asInt()).isOne();
        assertThat(score.path("wrong_repairs").asInt(-1)).isZero();
    }
}
