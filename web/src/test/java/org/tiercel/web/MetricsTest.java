package org.tiercel.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Finding;
import org.tiercel.core.Layer;
import org.tiercel.core.Operation;
import org.tiercel.core.RequestTrace;

class MetricsTest extends ServedApi {
    @Test
    void timesAStepOnceHoweverManyServicesHadIt() throws IOException {
        Instant start = FakeService.START;
        var spans = List.of(
                new RequestTrace.Span("nova-api", "scheduling", start, start.plusSeconds(1)),
                new RequestTrace.Span("nova-conductor", "scheduling", start.plusSeconds(1), start.plusSeconds(4)));
        metrics.ended(new RequestTrace(
                "req-2",
                Operation.CREATE,
                FakeService.WEB,
                RequestTrace.State.ENDED,
                "scheduling",
                null,
                start,
                start.plusSeconds(4),
                List.of(),
                null,
                spans,
                null));

        assertThat(get("/metrics").body())
                .contains(
                        "tiercel_step_duration_seconds_count{operation=\"create\",step=\"scheduling\",} 1.0",
                        "tiercel_step_duration_seconds_sum{operation=\"create\",step=\"scheduling\",} 4.0",
                        "tiercel_requests_running{operation=\"stop\",step=\"cast\",} 1.0");
    }

    @Test
    void countsACauseAndItsEffectsAsOne() throws IOException {
        service.findings.add(FakeService.finding("f-1", Finding.Reason.PROCESS_EXITED, FakeService.WEB, 1));
        service.findings.add(FakeService.finding("f-2", Finding.Reason.OWNER_EXITED, FakeService.WEB, 2)
                .causedBy("f-1"));

        assertThat(get("/metrics").body())
                .contains(
                        "tiercel_incidents{severity=\"critical\",} 1.0",
                        "tiercel_incidents{severity=\"warning\",} 0.0");
    }

    @Test
    void spiesCannotMakeSeriesWithoutEnd() throws IOException {
        for (int number = 0; number < 80; number++) {
            service.layers.add(new Layer("l" + number, "job-" + number, "c1", Layer.State.UP, "", FakeService.START));
        }

        assertThat(get("/metrics").body().lines().filter(line -> line.startsWith("tiercel_layers_by_name")))
                .hasSize(51 * 3)
                .contains("tiercel_layers_by_name{name=\"other\",state=\"up\",} 30.0");
    }

    @Test
    void countsStacksByState() throws IOException {
        assertThat(get("/metrics").body())
                .contains("tiercel_stacks{state=\"starting\",} 1.0", "tiercel_stacks{state=\"failed\",} 0.0");
    }
}
