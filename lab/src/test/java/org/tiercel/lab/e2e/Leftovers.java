package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;

/** Makes and reads what a server can leave behind. */
record Leftovers(Scene scene) {
    String cli(String words) {
        return scene.lab.run(("openstack " + words).split(" ", -1));
    }

    String network() {
        return cli("network list -f value -c ID").lines().findFirst().orElseThrow();
    }

    /** A port that a user makes. It is deleted after the test. */
    String ownPort(String network, String name) {
        String id = cli("port create -f value -c id --network " + network + " " + name);
        scene.afterwards(() -> deleteIfThere(id));
        return id;
    }

    void deleteIfThere(String portId) {
        if (ports().contains(portId)) {
            cli("port delete " + portId);
        }
    }

    List<String> ports() {
        return cli("port list -f value -c ID").lines().toList();
    }

    List<String> portsOf(String serverId) {
        return scene.nova
                .call("GET", "/servers/" + serverId + "/os-interface", null)
                .body()
                .findValuesAsText("port_id");
    }

    void plug(String serverId, String portId) {
        String body = "{\"interfaceAttachment\": {\"port_id\": \"%s\"}}".formatted(portId);
        assertThat(scene.nova
                        .call("POST", "/servers/" + serverId + "/os-interface", body)
                        .status())
                .isEqualTo(200);
    }

    /** Spares the minute that Nova takes to notice. It is undone once the compute has ended its evacuations. */
    void forceDown(String host) {
        String path = "/os-services/" + scene.nova.compute(host).path("id").asText();
        scene.afterwards(() ->
                await().atMost(Tiercel.PATIENCE).ignoreExceptions().untilAsserted(() -> scene.nova.readmit(host)));
        assertThat(scene.nova.call("PUT", path, "{\"forced_down\": true}").status())
                .isEqualTo(200);
    }

    void deleteProperly(String serverId) {
        scene.nova.delete(serverId);
        scene.awaitState(serverId, "gone");
    }

    void awaitHeld(String step, String serverId) {
        assertThat(scene.lab.run("held", step)).contains(serverId);
    }

    /** The names of the providers on which the server holds something. */
    List<String> providersOf(String serverId) {
        return scene.nova.placement("GET", "/allocations/" + serverId).body().path("allocations").properties().stream()
                .map(held -> scene.nova
                        .placement("GET", "/resource_providers/" + held.getKey())
                        .body()
                        .path("name")
                        .asText())
                .toList();
    }

    void awaitAllocation(String serverId, boolean held) {
        await().atMost(Tiercel.PATIENCE).until(() -> scene.nova.hasAllocation(serverId) == held);
    }

    JsonNode awaitFinding(String subjectId, String reason) {
        return scene.tiercel.awaitOne("findings", subjectId, "reason", reason);
    }

    /** Waits until a repair that nobody approved has mended the flaw, and its finding is resolved. */
    void awaitMended(String subjectId, String reason) {
        String finding = awaitFinding(subjectId, reason).path("id").asText();
        await().atMost(Tiercel.PATIENCE).pollInterval(Duration.ofMillis(500)).untilAsserted(() -> {
            assertThat(scene.tiercel.about("repairs", subjectId))
                    .anyMatch(repair -> repair.path("finding_id").asText().equals(finding)
                            && repair.path("state").asText().equals("verified"));
            assertThat(WithSpies.texts(scene.tiercel.list("findings?state=open"), "/id"))
                    .doesNotContain(finding);
        });
    }

    void approve(String subjectId) throws Exception {
        String id = scene.tiercel
                .awaitOne("repairs", subjectId, "state", "proposed")
                .path("id")
                .asText();
        var result = scene.tiercel.command("approve", id, "--yes");
        assertThat(result.status()).as(result.output()).isZero();
    }
}
