package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
@Tag("faults")
class VolumeFaultsTest extends OnTheLab {
    private static final String BACKEND = "cinder-volume:controller@lab";
    private static final String QUEUE = "cinder-volume.controller@lab.controller";
    private static final String HOST = "compute-2";

    private final List<String> made = new ArrayList<>();

    @Test
    void lostCastsToCinderAreRepaired() throws Exception {
        tiercel.run();
        String doomed = available("doomed");
        String small = available("small");
        String source = available("source");

        inject("unbind", "bind", QUEUE);
        openstack("volume delete " + doomed);
        openstack("volume set --size 2 " + small);
        String snapshot = openstack("volume snapshot create -f value -c id --volume " + source + " lost");
        String fresh = create("fresh");
        awaitShown("volume", fresh, "os-vol-host-attr:host", "controller@lab#lab");
        tiercel.awaitOne("findings", BACKEND, "reason", "service-deaf");
        // The first of two may have been sent before the last cast.
        double unbound = unboundPings();
        await().atMost(Tiercel.PATIENCE).until(() -> unboundPings() >= unbound + 2);
        lab.run("bind", QUEUE);

        for (String id : List.of(doomed, small, snapshot, fresh)) {
            tiercel.awaitOne("findings", id, "kind", "lost-cast");
        }
        for (String id : List.of(doomed, small, snapshot, fresh)) {
            tiercel.awaitOne("repairs", id, "state", "verified");
            tiercel.awaitOne("findings", id, "state", "resolved");
        }
        assertThat(volumes()).doesNotContain(doomed);
        awaitShown("volume", small, "size", "2");
        awaitShown("volume", fresh, "status", "error");
        awaitShown("volume snapshot", snapshot, "status", "error");
        assertThat(tiercel.command("explain", small).output()).contains("extend_volume");
    }

    @Test
    void aHeldOrFrozenBackendGetsNoRepairAndOneThatCrashedIsLeftToItsRestart() throws Exception {
        tiercel.run();
        String doomed = available("doomed");
        inject("hold", "release", "create-volume");
        String begun = create("begun");
        lab.run("held", "create-volume");

        inject("freeze", "thaw", "cinder-volume");
        inject("hold", "release", "delete-volume");
        openstack("volume delete " + doomed);
        assertQuietFor(Duration.ofSeconds(15));
        lab.run("thaw", "cinder-volume");
        lab.run("held", "delete-volume");
        assertQuietFor(Duration.ofSeconds(10));

        inject("kill", "start", "cinder-volume");
        for (String id : List.of(begun, doomed)) {
            var finding = tiercel.awaitOne("findings", id, "reason", "owner-down");
            assertThat(finding.path("advice").asText()).contains("Start cinder-volume");
        }
        assertThat(tiercel.about("findings", BACKEND)).isNotEmpty();
        lab.run("release", "create-volume");
        lab.run("release", "delete-volume");
        lab.run("start", "cinder-volume");
        awaitShown("volume", begun, "status", "error");
        await().atMost(Tiercel.PATIENCE).until(() -> !volumes().contains(doomed));
        for (String id : List.of(begun, doomed)) {
            tiercel.awaitOne("findings", id, "state", "resolved");
            assertThat(tiercel.about("repairs", id))
                    .noneMatch(repair -> repair.path("state").asText().equals("verified"));
        }
    }

    @Test
    void aLostDetachIsRepairedAndALostOrBrokenAttachSaysWhatToType() throws Exception {
        tiercel.run();
        String server = active("web", HOST);
        String coming = available("coming");
        String going = available("going");
        String data = available("data");
        attach(server, going);
        awaitShown("volume", going, "status", "in-use");

        lose(
                HOST,
                "detach_volume",
                server,
                id -> nova.call("DELETE", "/servers/" + id + "/os-volume_attachments/" + going, null));
        tiercel.awaitOne("findings", going, "kind", "lost-cast");
        tiercel.awaitOne("findings", going, "state", "resolved");
        awaitShown("volume", going, "status", "available");
        assertAgree(server, going);

        loseAttach(server, coming);
        attachByHand(tiercel.awaitOne("findings", coming, "kind", "lost-cast"), server, coming);

        inject("hold", "release", "attach");
        attach(server, data);
        lab.run("held", "attach");
        inject("kill", "start", HOST);
        lab.run("release", "attach");
        lab.run("start", HOST);

        attachByHand(tiercel.awaitOne("findings", data, "kind", "stuck-request"), server, data);
    }

    @Test
    void aLostAttachAndALostDetachAreRedelivered() throws Exception {
        configure("repairs: {default: auto, redeliver: auto}");
        tiercel.run();
        String server = active("web", HOST);
        String data = available("data");

        loseAttach(server, data);
        tiercel.awaitOne("repairs", data, "note", "the volume is attached");
        awaitShown("volume", data, "status", "in-use");
        assertAgree(server, data);

        lose(
                HOST,
                "detach_volume",
                server,
                id -> nova.call("DELETE", "/servers/" + id + "/os-volume_attachments/" + data, null));
        tiercel.awaitOne("repairs", data, "note", "the volume is detached");
        awaitShown("volume", data, "status", "available");
        assertAgree(server, data);
        assertThat(tiercel.about("repairs", data))
                .extracting(repair -> repair.path("kind").asText())
                .containsExactly("redeliver", "redeliver");
        assertThat(door.changes()).isEmpty();
    }

    @Test
    void anExtendThatACrashCutShortIsFinishedOnceApproved() throws Exception {
        tiercel.run();
        String small = available("small");
        inject("hold", "release", "extend-volume");
        openstack("volume set --size 2 " + small);
        lab.run("held", "extend-volume");
        inject("kill", "start", "cinder-volume");
        lab.run("release", "extend-volume");

        var finding = tiercel.awaitOne("findings", small, "reason", "owner-down");
        assertThat(finding.path("advice").asText()).contains("does not end an extend");
        lab.run("start", "cinder-volume");
        new Leftovers(this).approve(small);

        awaitShown("volume", small, "size", "2");
        awaitShown("volume", small, "status", "available");
    }

    @Test
    void aBackendWhoseNotificationsAreLostIsLeftToFinish() throws Exception {
        tiercel.run();
        String small = available("small");
        inject("unbind", "bind", "openstack/tiercel.info");
        inject("hold", "release", "extend-volume");
        openstack("volume set --size 2 " + small);
        lab.run("held", "extend-volume");

        assertQuietFor(Duration.ofSeconds(25));
        lab.run("release", "extend-volume");
        awaitShown("volume", small, "size", "2");
    }

    private double unboundPings() throws Exception {
        return tiercel.get("/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith("tiercel_probes_total") && line.contains("unbound"))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    private void attachByHand(JsonNode finding, String server, String volume) {
        for (JsonNode line : finding.path("commands")) {
            if (line.asText().endsWith("once it is available")) {
                awaitShown("volume", volume, "status", "available");
            }
            lab.run(line.asText().replaceFirst(" +#.*", "").split(" ", -1));
        }
        awaitShown("volume", volume, "status", "in-use");
        assertAgree(server, volume);
        tiercel.awaitOne("findings", volume, "state", "resolved");
    }

    /** An attach begins with a call, which must get through. So it waits in the queue while the binding goes. */
    private void loseAttach(String server, String volume) throws Exception {
        try (var tap = new QueueTap(lab, "compute." + HOST)) {
            inject("freeze", "thaw", HOST);
            var asked = CompletableFuture.runAsync(() -> attach(server, volume));
            tap.awaitMessage("reserve_block_device_name", server);
            tap.unbind();
            lab.run("thaw", HOST);
            asked.get(Tiercel.PATIENCE.toSeconds(), TimeUnit.SECONDS);
            tap.awaitMessage("attach_volume", server);
        }
    }

    private void assertAgree(String server, String volume) {
        await().atMost(Tiercel.PATIENCE).untilAsserted(() -> {
            boolean held = nova.call("GET", "/servers/" + server + "/os-volume_attachments/" + volume, null)
                            .status()
                    == 200;
            assertThat(shown("volume", volume, "status")).isEqualTo(held ? "in-use" : "available");
        });
    }

    private void attach(String server, String volume) {
        String body = "{\"volumeAttachment\": {\"volumeId\": \"" + volume + "\"}}";
        assertThat(nova.call("POST", "/servers/" + server + "/os-volume_attachments", body)
                        .status())
                .isEqualTo(200);
    }

    private String create(String name) {
        String id = openstack("volume create -f value -c id --size 1 " + name);
        made.add(id);
        return id;
    }

    /** Runs before the base class's own, so it first undoes the faults and frees the volumes of their servers. */
    @AfterEach
    void deleteVolumes() {
        if (made.isEmpty()) {
            return;
        }
        undoFaults();
        deleteServers();
        made.retainAll(volumes());
        for (String id : made) {
            openstack("volume set --state error --detached " + id);
            openstack("volume delete --purge " + id);
        }
    }

    private String available(String name) {
        String id = create(name);
        awaitShown("volume", id, "status", "available");
        return id;
    }

    private List<String> volumes() {
        return openstack("volume list -f value -c ID").lines().toList();
    }

    private String shown(String noun, String id, String field) {
        return openstack(noun + " show -f value -c " + field + " " + id);
    }

    private void awaitShown(String noun, String id, String field, String value) {
        await().atMost(Tiercel.PATIENCE)
                .untilAsserted(() -> assertThat(shown(noun, id, field)).isEqualTo(value));
    }

    private String openstack(String words) {
        return lab.run(("openstack " + words).split(" ", -1));
    }
}
