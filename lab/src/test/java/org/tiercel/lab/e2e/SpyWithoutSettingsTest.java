package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The first try of a spy: no settings, no pass, and a Tiercel on the same machine. */
@Tag("long")
@Tag("spies")
class SpyWithoutSettingsTest extends OnTheLab {
    @Test
    void findsTiercelAndTheComputeAndRestartsNothing(@TempDir Path home) throws Exception {
        tiercel.run();
        try (var spy = tiercel.beside(home)) {
            spy.launch("spy", "--host", "compute-1");
            await().atMost(Tiercel.PATIENCE)
                    .untilAsserted(() -> assertThat(WithSpies.texts(tiercel.list("layers?state=up"), "/id"))
                            .as(spy.log())
                            .contains("spy:compute-1", "nova-compute:compute-1"));
            afterwards(() -> nova.readmit("compute-1"));

            inject("kill", "start", "compute-1");

            var crash = hooks.awaitOne("finding.opened", "failed-layer", "nova-compute:compute-1");
            assertThat(crash.body().at("/data/reason").asText()).isEqualTo("process-exited");
            hooks.awaitOne("repair.verified", "disable-compute", "nova-compute:compute-1");
            assertThat(lab.process("compute-1")).isEmpty();
            lab.run("start", "compute-1");
            hooks.awaitOne("finding.resolved", "failed-layer", "nova-compute:compute-1");
            hooks.awaitOne("repair.verified", "enable-compute", "nova-compute:compute-1");
        }
    }
}
