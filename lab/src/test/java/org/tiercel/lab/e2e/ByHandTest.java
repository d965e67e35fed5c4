package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.tiercel.lab.Lab;

/** With repairs off, a finding tells a person what to type, and that works. */
@Tag("long")
@Tag("faults")
class ByHandTest extends OnTheLab {
    private static final String HOST = "compute-1";

    /** @param before the action that comes first, if any */
    private record Case(String operation, String before, String ready, String action, String cast, String end) {}

    private static final List<Case> CASES = List.of(
            new Case("unpause", "pause", "PAUSED", "unpause", "unpause_instance", "ACTIVE"),
            new Case("resume", "suspend", "SUSPENDED", "resume", "resume_instance", "ACTIVE"),
            new Case("unrescue", "rescue", "RESCUE", "unrescue", "unrescue_instance", "ACTIVE"),
            new Case("rescue", null, null, "rescue", "rescue_instance", "RESCUE"),
            new Case("suspend", null, null, "suspend", "suspend_instance", "SUSPENDED"),
            new Case("shelve", "os-stop", "SHUTOFF", "shelve", "shelve_instance", "SHELVED_OFFLOADED"));

    @Test
    void theCommandsOfALostRequestEndItAsWasAsked() throws Exception {
        configure("repairs: {default: \"off\"}");
        var ids = CASES.stream().map(each -> ask(each.operation(), HOST)).toList();
        tiercel.run();
        for (int i = 0; i < ids.size(); i++) {
            Case each = CASES.get(i);
            String id = ids.get(i);
            awaitState(id, "ACTIVE");
            if (each.before() != null) {
                act(id, each.before());
                awaitState(id, each.ready());
            }
            lose(HOST, each.cast(), id, server -> act(server, each.action()));
        }

        for (int i = 0; i < ids.size(); i++) {
            String id = ids.get(i);
            JsonNode finding = finding("lost-cast", id);
            assertThat(finding.path("operation").asText())
                    .isEqualTo(CASES.get(i).operation());
            type(finding, id);
            awaitState(id, CASES.get(i).end());
            assertThat(lab.guests().containsKey(id))
                    .isEqualTo(Set.of("ACTIVE", "RESCUE").contains(CASES.get(i).end()));
            hooks.awaitOne("finding.resolved", "lost-cast", id);
        }
        assertThat(door.changes()).isEmpty();
    }

    @Test
    void aResizeLostBetweenTwoComputesNamesTheOneThatNeverGotIt() throws Exception {
        configure("repairs: {default: \"off\"}");
        String id = active("moving", HOST);
        tiercel.run();
        lose(HOST, "resize_instance", id, server -> act(server, "migrate"));

        JsonNode finding = finding("lost-cast", id);
        assertThat(finding.path("operation").asText()).isEqualTo("migrate");
        assertThat(finding.path("owner").asText()).isEqualTo("nova-compute:" + HOST);
        assertThat(finding.at("/details/cast").asText()).isEqualTo("resize_instance");
        assertThat(lab.guests()).containsEntry(id, HOST);
        type(finding, id);
        awaitState(id, "ACTIVE");
    }

    @Test
    void soDoThoseOfALostRebuildConfirmAndRevert() throws Exception {
        configure("repairs: {default: \"off\"}");
        String rebuilt = active("rebuilt", HOST);
        String confirmed = active("confirmed", HOST);
        String reverted = active("reverted", HOST);
        String image = nova.call("GET", "/servers/" + rebuilt, null)
                .body()
                .at("/server/image/id")
                .asText();
        tiercel.run();
        for (String id : List.of(confirmed, reverted)) {
            nova.act(id, "{\"migrate\": {\"host\": \"compute-2\"}}");
            awaitState(id, "VERIFY_RESIZE");
        }

        lose(
                HOST,
                "rebuild_instance",
                rebuilt,
                id -> nova.act(id, "{\"rebuild\": {\"imageRef\": \"%s\"}}".formatted(image)));
        lose(HOST, "confirm_resize", confirmed, id -> act(id, "confirmResize"));
        lose("compute-2", "revert_resize", reverted, id -> act(id, "revertResize"));

        for (String id : List.of(rebuilt, confirmed, reverted)) {
            type(finding("lost-cast", id), id);
            awaitState(id, "ACTIVE");
            hooks.awaitOne("finding.resolved", "lost-cast", id);
            String host = nova.call("GET", "/servers/" + id, null)
                    .body()
                    .at("/server/OS-EXT-SRV-ATTR:host")
                    .asText();
            assertThat(lab.guests()).containsEntry(id, host);
        }
        assertThat(door.changes()).isEmpty();
    }

    @Test
    void aLiveMigrationWhoseSourceDiesIsLeftToAPerson() throws Exception {
        String id = active("flying", HOST);
        tiercel.run();
        inject("hold", "release", "live-migrate");
        assertThat(nova.act(id, "{\"os-migrateLive\": {\"host\": null, \"block_migration\": \"auto\"}}"))
                .isEqualTo(202);
        lab.run("held", "live-migrate");
        inject("kill", "start", HOST);

        JsonNode finding = finding("stuck-request", id);
        assertThat(finding.path("operation").asText()).isEqualTo("live-migrate");
        assertThat(finding.path("advice").asText()).contains("No reset is safe");
        assertThat(finding.path("commands").toString()).contains("virsh domstate " + id);
        tiercel.awaitOne("repairs", id, "state", "skipped");
        assertThat(nova.state(id)).contains("MIGRATING/migrating");
        assertThat(door.changes()).isEmpty();
    }

    @Test
    void aRescheduledBuildThatIsLostOnItsWayToTheNextComputeIsFailed() throws Exception {
        tiercel.run();
        inject("hold", "release", "spawn");
        String id = ask("second-try", null);
        lab.run("held", "spawn");
        String first = nova.call("GET", "/servers/" + id, null)
                .body()
                .at("/server/OS-EXT-SRV-ATTR:host")
                .asText();
        String request = nova.call("GET", "/servers/" + id + "/os-instance-actions", null)
                .body()
                .at("/instanceActions/0/request_id")
                .asText();
        var others = Lab.COMPUTES.stream().filter(host -> !host.equals(first)).toList();
        others.forEach(host -> inject("unbind", "bind", "compute." + host));
        lab.run("fail", "spawn");
        await().atMost(Tiercel.PATIENCE)
                .until(
                        () -> tiercel.list("requests/" + request)
                                .get(0)
                                .path("owner")
                                .asText(),
                        owner -> others.contains(owner.replace("nova-compute:", "")));
        others.forEach(host -> lab.run("bind", "compute." + host));

        assertThat(finding("lost-cast", id).path("owner").asText()).doesNotEndWith(first);
        hooks.awaitOne("repair.verified", "fail-build", id);
        assertThat(nova.state(id)).contains("ERROR");
        assertThat(nova.hasAllocation(id)).isFalse();
    }

    private void act(String id, String action) {
        assertThat(nova.act(id, "{\"%s\": null}".formatted(action))).as(action).isBetween(200, 204);
    }

    private JsonNode finding(String kind, String id) {
        return hooks.awaitOne("finding.opened", kind, id).body().path("data");
    }

    /** As a person would, who lets each task end before the next command. The lab has no libvirt to ask. */
    private void type(JsonNode finding, String id) {
        for (JsonNode command : finding.path("commands")) {
            if (command.asText().startsWith("openstack ")) {
                lab.run(command.asText().replaceFirst(" +#.*", "").split(" ", -1));
                if (!command.asText().contains(" list ")) {
                    await().atMost(Tiercel.PATIENCE)
                            .until(() -> !nova.state(id).orElse("").contains("/"));
                }
            }
        }
    }
}
