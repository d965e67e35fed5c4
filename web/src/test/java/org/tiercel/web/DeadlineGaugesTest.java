package org.tiercel.web;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DeadlineGaugesTest extends ServedApi {
    @Test
    void leavesOutAUsualTimeThatIsNotKnown() throws Exception {
        assertThat(get("/metrics").body().lines().filter(line -> line.startsWith("tiercel_step_")))
                .containsExactlyInAnyOrder(
                        "tiercel_step_deadline_seconds{operation=\"create\",step=\"networking\",} 240.0",
                        "tiercel_step_deadline_seconds{operation=\"stop\",step=\"powering-off\",} 180.0",
                        "tiercel_step_usual_seconds{operation=\"create\",step=\"networking\",} 2.0");
    }
}
