package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Needs no lab. */
@Tag("long")
@Tag("faults")
class DemoTest {
    @Test
    void narratesItsFaultsAndGoesOnServing(@TempDir Path folder) throws Exception {
        try (var tiercel = new Tiercel(folder, Map.of())) {
            tiercel.serve("demo", "--port", "0");

            await().atMost(Tiercel.PATIENCE).until(() -> tiercel.log().contains("That was the last fault"));

            assertThat(tiercel.list("repairs"))
                    .extracting(repair -> repair.at("/subject/name").asText() + " "
                            + repair.path("state").asText())
                    .contains("batch-1 verified", "web-3 proposed", "web-2 verified", "web-1 verified");
            assertThat(tiercel.log())
                    .contains("lost-cast: web-1 is stuck", "SHUTOFF, with no guest", "stuck-request: batch-1")
                    .doesNotContain("Z WARN", "Z ERROR", "Exception");
            assertThat(tiercel.command("explain", "web-3").output()).contains("nova-conductor never got the request");
            assertThat(tiercel.command("spot", "show").output()).contains("render-1", "0.077");
            tiercel.stop();
        }
    }
}
