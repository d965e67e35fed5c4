package org.tiercel.app.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.app.client.FakeService.WEB;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.repair.Control;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.repair.RepairRecord.State;

class SteeringCommandsTest extends ServedCommands {
    @BeforeEach
    void propose() {
        service.propose("r-1", WEB, Act.RESET_TO_ERROR, Act.FREE_ALLOCATION);
        service.propose("r-2", WEB, Act.RESET_TO_ACTIVE, Act.DELETE);
    }

    private Run approve(String typed, String... arguments) {
        return run(new ApproveCommand(new ByteArrayInputStream(typed.getBytes(UTF_8))), arguments);
    }

    @ParameterizedTest
    @CsvSource({"VERIFIED, 0", "FAILED, 1", "SKIPPED, 1"})
    void showsTheCallsAndWaitsForTheEnd(State end, int status) {
        service.course.addAll(List.of(State.RUNNING, end));

        Run run = approve("", "r-1");
        assertThat(run.status()).isEqualTo(status);
        assertThat(run.out())
                .containsSubsequence(
                        "os-resetState",
                        "placement DELETE /allocations/9f0c",
                        "Approved",
                        "Repair " + Words.of(end) + ": so the cloud says");
        assertThat(run.err()).isEmpty();
    }

    @Test
    void letsAFailedRepairGoOn() throws IOException {
        service.repairs.compute("r-1", (id, repair) -> repair.with(State.FAILED, "Nova was away", service.earlier));
        service.course.add(State.VERIFIED);

        Run run = approve("", "r-1", "--json");
        assertThat(run.status()).isZero();
        assertThat(run.json().get("state").asText()).isEqualTo("verified");
    }

    @ParameterizedTest
    @CsvSource({"y, 0", "' YES ', 0", "n, 2", "' ', 2", "yesterday, 2"})
    void asksBeforeADeletion(String answer, int status) {
        Run run = approve(answer + "\r\n", "r-2", "--no-wait");

        assertThat(run.out()).contains("compute DELETE /servers/9f0c");
        assertThat(run.err()).startsWith("This DELETES the server web-3 (9f0c).");
        assertThat(run.status()).isEqualTo(status);
        assertThat(service.repairs.get("r-2").approvedAt() != null).isEqualTo(status == 0);
    }

    @ParameterizedTest
    @CsvSource({
        "FENCE_HOST, This CUTS THE POWER of c1",
        "EVACUATE, This EVACUATES c1",
        "RESTART_SERVICE, This RESTARTS c1"
    })
    void asksBeforeWhatCannotBeUndone(RepairKind kind, String question) {
        service.propose("r-3", kind, new Subject(Subject.Type.HOST, "c1", "c1"));

        Run refused = approve("n\n", "r-3", "--no-wait");

        assertThat(refused.err()).startsWith(question);
        assertThat(refused.status()).isEqualTo(2);
        assertThat(service.repairs.get("r-3").approvedAt()).isNull();
        assertThat(approve("y\n", "r-3", "--no-wait").status()).isZero();
        assertThat(service.repairs.get("r-3").approvedAt()).isNotNull();
    }

    @Test
    void offersNoApprovalWhereAFailedRepairHasNoCallLeft() {
        var done = new RepairRecord.Call(Act.DELETE, "DELETE", RepairRecord.Call.Stage.DONE, service.earlier, "req-7");
        service.repairs.compute(
                "r-2",
                (id, repair) -> repair.withCall(0, done)
                        .withCall(1, done)
                        .with(State.FAILED, "it is still there", service.earlier));

        assertThat(run(new ExplainCommand(), "r-2").out())
                .contains("[done, req-7]")
                .doesNotContain("tiercel approve");
        assertThat(approve("y\n", "r-2").err()).startsWith("tiercel: repair r-2 is failed;");
    }

    @Test
    void withNobodyToAskItNeedsYes() {
        Run unanswered = approve("", "r-2", "--no-wait");
        assertThat(unanswered.status()).isEqualTo(2);
        assertThat(unanswered.err()).contains("Add --yes");
        assertThat(service.repairs.get("r-2").approvedAt()).isNull();

        assertThat(approve("", "r-2", "--no-wait", "--yes").status()).isZero();
        assertThat(service.repairs.get("r-2").approvedAt()).isNotNull();
    }

    @Test
    void doesNotWaitWhilePaused() {
        assertThat(run(new PauseCommand()).out()).contains("paused", "tiercel resume");

        Run run = approve("", "r-1");
        assertThat(run.status()).isZero();
        assertThat(run.out()).contains("Repairs are paused").doesNotContain("Waiting");
        assertThat(run(new RepairsCommand()).out()).containsPattern("r-1 +5 h +approved");
    }

    @Test
    void stopsWaitingInTime() {
        service.course.add(State.RUNNING);

        Run run = approve("", "r-1", "--timeout", "1");
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).contains("has not ended after 1 s", "tiercel explain r-1");
    }

    @Test
    void refusesTheWrongIdOrState() {
        assertThat(run(new RejectCommand(), "r-2").out()).startsWith("Rejected r-2.");

        assertThat(run(new RejectCommand(), "r-2")).isEqualTo(new Run(2, "", "tiercel: r-2 has ended.\n"));
        assertThat(approve("", "r-2"))
                .isEqualTo(
                        new Run(
                                2,
                                "",
                                "tiercel: repair r-2 is rejected; only a proposed one, or a failed one with calls left, can be approved.\n"));
        assertThat(approve("", "r-9"))
                .isEqualTo(new Run(2, "", "tiercel: there is no repair 'r-9'. 'tiercel repairs' lists them.\n"));
        assertThat(approve("", "f-1")).isEqualTo(new Run(2, "", "tiercel: f-1 is a finding. Its repair is r-2.\n"));
    }

    @Test
    void resumeReleasesTheBrake() throws IOException {
        service.control = new Control(false, "f-9");

        assertThat(run(new PauseCommand(), "--json").json()).hasToString("{\"paused\":true,\"braked_by\":\"f-9\"}");
        assertThat(run(new ResumeCommand()).status()).isZero();
        assertThat(service.control).isEqualTo(new Control(false, null));
    }
}
