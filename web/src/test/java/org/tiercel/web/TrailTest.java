package org.tiercel.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Trail;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.core.repair.Steering;

class TrailTest extends ServedApi {
    @BeforeEach
    void propose() {
        service.repairs.add(FakeService.repair("r-1", "f-1", RepairRecord.State.PROPOSED));
    }

    @Test
    void anActionIsWrittenBeforeItIsTakenAndThenHowItEnded() throws IOException {
        var writtenBefore = new ArrayList<Trail.Entry>();
        service.beforeSteering = () -> writtenBefore.addAll(service.trail);

        post("/api/v1/repairs/r-1/approve");

        assertThat(writtenBefore)
                .singleElement()
                .extracting(Trail.Entry::outcome)
                .isEqualTo(Trail.Outcome.ASKED);
        assertThat(get("/api/v1/trail?target=r-1").json().get("items"))
                .singleElement()
                .asString()
                .contains(
                        "\"user\":\"local\"",
                        "\"address\":\"127.0.0.1\"",
                        "\"action\":\"approve\"",
                        "\"outcome\":\"done\"",
                        "web 3");
        assertThat(get("/api/v1/trail?target=r-2").ids()).isEmpty();
    }

    @Test
    void theEndOfASilenceIsFoundByItsHost() throws IOException, Steering.Refusal {
        var silence = service.silence("compute-2", null, Duration.ofHours(1), "");

        send("DELETE", "/api/v1/silences/" + silence.id(), "Host: localhost");

        assertThat(get("/api/v1/trail?target=compute-2").json().findValuesAsText("action"))
                .containsExactly("end-silence");
    }

    @Test
    void aRefusalIsToldFromAnEndThatIsNotKnown() throws IOException {
        post("/api/v1/repairs/r-2/reject");
        service.beforeSteering = () -> {
            throw new Steering.Refusal(Steering.Refusal.Why.UNAVAILABLE, "ZooKeeper is away");
        };
        post("/api/v1/repairs/r-1/reject");

        assertThat(service.entries())
                .map(entry -> entry.target() + " " + entry.outcome())
                .containsExactlyInAnyOrder("r-2 REFUSED", "r-1 ASKED");
    }

    @Test
    void withoutTheTrailOnlyAPauseGoesThrough() throws IOException {
        service.trailIsDown = true;

        assertThat(post("/api/v1/pause").status()).isEqualTo(200);
        assertThat(post("/api/v1/repairs/r-1/approve").error()).contains("nothing was done");
        assertThat(post("/api/v1/resume").status()).isEqualTo(503);
        assertThat(service.repairs.get(0).approvedAt()).isNull();
        assertThat(service.control.paused()).isTrue();
        assertThat(service.entries())
                .map(entry -> entry.action() + " " + entry.outcome())
                .containsExactlyInAnyOrder("PAUSE DONE", "APPROVE REFUSED", "RESUME REFUSED");
    }

    @Test
    void anApprovalSaysWhatItsOperatorWasShown() throws IOException {
        assertThat(post("/api/v1/repairs/r-1/approve?seen=yesterday").status()).isEqualTo(400);
        post("/api/v1/repairs/r-1/approve?seen=2026-12-25T10:15:00.000Z");

        assertThat(service.approvedAsSeenAt).isEqualTo(FakeService.START);
    }

    @Test
    void aTemplateMayBeLargeAndItsParametersStayOutOfTheTrail() throws IOException {
        post(
                "/api/v1/stacks/shop",
                "{\"template\": \"%s\", \"parameters\": {\"password\": \"hunter2\"}, \"consent\": [\"db\"]}"
                        .formatted("x".repeat(100_000)));

        assertThat(stacks.source.template()).hasSize(100_000);
        assertThat(get("/api/v1/trail?target=shop").body())
                .contains("stack-up", "consent to lose db")
                .doesNotContain("hunter2");
    }
}
