package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code tiercel check}, with nothing but clouds.yaml. */
@Tag("long")
@Tag("faults")
class CheckTest extends OnTheLab {
    private static final String HOST = "compute-2";

    @Test
    void listsAStuckServerAndALeakAndItsCommandsMendThem() throws Exception {
        String id = active("checked", HOST);
        Tiercel.Result clean = tiercel.command("check");
        assertThat(clean.status()).as(clean.output()).isZero();

        String port = lab.run(("openstack port create --network private --device-owner compute:nova --device "
                        + UUID.randomUUID() + " -f value -c id leaked")
                .split(" ", -1));
        try {
            inject("unbind", "bind", "compute." + HOST);
            nova.stop(id);
            JsonNode findings = checkWhileTheComputeIsCalledDown(port);
            assertThat(door.changes()).isEmpty();

            type(findings, "stuck-request", id, id);
            awaitState(id, "SHUTOFF");
            assertThat(lab.guests()).doesNotContainKey(id);
            type(findings, "orphan", port, id);
            assertThat(ports()).doesNotContain(port);
        } finally {
            if (ports().contains(port)) {
                lab.run("openstack", "port", "delete", port);
            }
        }
    }

    /** Forcing it down spares the minute that Nova would take. */
    private JsonNode checkWhileTheComputeIsCalledDown(String port) throws Exception {
        nova.call("PUT", "/os-services/" + nova.compute(HOST).path("id").asText(), "{\"forced_down\": true}");
        try {
            // A port that has only just changed is left alone.
            Tiercel.Result result = await().atMost(Tiercel.PATIENCE)
                    .until(
                            () -> tiercel.command("check", "--json"),
                            ran -> ran.output().contains(port));
            assertThat(result.status()).as(result.output()).isOne();
            // Progress comes first, on the same stream.
            return Tiercel.JSON
                    .readTree(result.output().substring(result.output().indexOf('{')))
                    .path("items");
        } finally {
            lab.run("bind", "compute." + HOST); // Nova calls the compute as it enables it.
            nova.readmit(HOST);
        }
    }

    private void type(JsonNode findings, String kind, String subjectId, String serverId) {
        JsonNode finding = findings.valueStream()
                .filter(one -> one.at("/subject/id").asText().equals(subjectId))
                .filter(one -> one.path("kind").asText().equals(kind))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no " + kind + " of " + subjectId + " in " + findings));
        for (JsonNode command : finding.path("commands")) {
            lab.run(command.asText().replaceFirst(" +#.*", "").split(" ", -1));
            await().atMost(Tiercel.PATIENCE)
                    .until(() -> !nova.state(serverId).orElseThrow().contains("/"));
        }
    }

    private String ports() {
        return lab.run("openstack", "port", "list", "-f", "value", "-c", "id");
    }
}
