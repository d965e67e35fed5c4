package org.tiercel.rules.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;
import static org.tiercel.rules.audit.Sketch.FORGOTTEN;
import static org.tiercel.rules.audit.Sketch.NO_GUEST;
import static org.tiercel.rules.audit.Sketch.RUNS;
import static org.tiercel.rules.audit.Sketch.bare;
import static org.tiercel.rules.audit.Sketch.deleted;
import static org.tiercel.rules.audit.Sketch.healthy;
import static org.tiercel.rules.audit.Sketch.unheardOf;

import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.audit.Gap;
import org.tiercel.core.cloud.Allocation;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction.Step;

/** What looks like a leak or a mismatch, and is none. */
class NoFlawsTest {
    private static Sketch moving(String type, String status, long age) {
        return bare().moved(type, status, "a", "b", age).holds("s1", "rp-b").holds("m1", "rp-a");
    }

    private static Sketch reserving(Sketch cloud) {
        return cloud.volume("reserved", 600).attachment("s1", null);
    }

    static Stream<Arguments> atRest() {
        return Stream.of(
                argumentSet(
                        "a healthy server",
                        healthy()
                                .holds("s1", "gpu-a")
                                .holds("s1", "other")
                                .port()
                                .address("port-1")
                                .volume("in-use", 600)
                                .attachment("s1", "a")
                                .novaHasVolume()
                                .seen(RUNS)),
                argumentSet(
                        "a port that a user made, or a virtual IP",
                        deleted().port("", "", 600).address("port-1")),
                argumentSet("a virtual IP that names its holder", deleted().port("s1", "keepalived", 600)),
                argumentSet("a router's port", unheardOf().port("s1", "network:router_interface", 600)),
                argumentSet("a container's port", unheardOf().port("s1", "compute:kuryr", 600)),
                argumentSet(
                        "a floating IP that is only kept",
                        deleted().address(null).seen(FORGOTTEN)),
                argumentSet(
                        "a shelved server",
                        reserving(
                                bare().is("shelved_offloaded").hostless().port().novaHasVolume())),
                argumentSet(
                        "a soft-deleted server",
                        healthy().is("soft-delete").port().volume("in-use", 600).attachment("s1", "a")),
                argumentSet(
                        "a resize that waits for its user",
                        bare().is("resized")
                                .moved("resize", "finished", "b", "a", 9000)
                                .holds("s1", "rp-a")
                                .holds("m1", "rp-b")),
                argumentSet(
                        "a resize being confirmed",
                        healthy()
                                .is("resized")
                                .moved("resize", "confirming", "b", "a", 600)
                                .holds("m1", "rp-b")),
                argumentSet(
                        "an evacuation's source",
                        healthy().holds("s1", "rp-b").moved("evacuation", "done", "b", "a", 9000)),
                argumentSet(
                        "a build in flight",
                        reserving(healthy().is("building/scheduling").hostless().port())),
                argumentSet("a build between two tasks", bare().is("building").port()),
                argumentSet(
                        "a cold migration",
                        reserving(moving("migration", "migrating", 9000).is("active/resize_migrating"))
                                .seen(NO_GUEST)),
                argumentSet(
                        "a live migration",
                        moving("live-migration", "running", 9000).is("active/migrating")),
                argumentSet(
                        "a reboot", healthy().is("active/reboot_started_hard").seen(NO_GUEST)),
                argumentSet("another service's provider", unheardOf().holds("s1", "other")),
                argumentSet("a cloud without Placement", bare().noPlacement()),
                argumentSet(
                        "a volume that Glance holds",
                        healthy().volume("attaching", 600).attachment(null, "glance-1")),
                argumentSet(
                        "a snapshot under way",
                        healthy()
                                .is("active/image_uploading")
                                .asked("createImage", "p1", 9000)
                                .image("saving", "s1", 9000)),
                argumentSet("a user's upload", deleted().image("saving", null, 200_000)),
                argumentSet(
                        "a finished snapshot",
                        deleted().image("active", "s1", 200_000).seen(FORGOTTEN)),
                argumentSet(
                        "a stale power state, which a spy belies",
                        healthy().power(Server.Power.SHUTDOWN).seen(RUNS)));
    }

    static Stream<Arguments> onlyAtASecondGlance() {
        return Stream.of(
                argumentSet("a port that is only just made", unheardOf().port("s1", "compute:nova", 3)),
                argumentSet(
                        "a consumer of another type",
                        unheardOf()
                                .holds(new Allocation("s1", "rp-a", Map.of("VCPU", 1L), 1L, "p1", "u1", "CONTAINER"))),
                argumentSet(
                        "a consumer of other resources",
                        unheardOf().holds(new Allocation("s1", "gpu-a", Map.of("CUSTOM_LEASE", 1L), 1L, "p1", "u1"))),
                argumentSet(
                        "a move that has only just ended",
                        healthy().moved("resize", "confirmed", "b", "a", 2).holds("m1", "rp-b")),
                argumentSet(
                        "a live migration's source, cleaning up",
                        healthy()
                                .moved("live-migration", "running", "b", "a", 60)
                                .holds("m1", "rp-b")),
                argumentSet(
                        "a move whose source is down",
                        moving("migration", "migrating", 600).down("a")),
                argumentSet(
                        "a volume of a host outside Nova",
                        unheardOf().volume("in-use", 600).attachment("s1", "metal-7")),
                argumentSet(
                        "a volume of a bare-metal node, which names no host",
                        unheardOf().volume("in-use", 600).attachedWithNoHost("s1")),
                argumentSet(
                        "an attach under way",
                        reserving(healthy()
                                .novaHasVolume()
                                .asked("attach_volume", "p1", 600, new Step("compute_attach_volume", "a", false)))),
                argumentSet(
                        "a swap under way",
                        reserving(healthy()
                                .asked("swap_volume", "p1", 9000, new Step("compute_swap_volume", "a", false)))),
                argumentSet(
                        "a detach that waits for its compute",
                        healthy()
                                .down("a")
                                .volume("detaching", 9000)
                                .attachment("s1", "a")
                                .novaHasVolume()),
                argumentSet(
                        "a volume that is being retyped",
                        healthy().volume("retyping", 600).attachment("s1", "a")),
                argumentSet("a volume that is only just reserved", healthy().volume("reserved", 30)),
                argumentSet(
                        "the volume of a failed build",
                        reserving(bare().is("error").hostless().novaHasVolume())),
                argumentSet(
                        "a user's upload of a copied snapshot",
                        healthy().asked("createImage", "p1", 9000).image("saving", "s1", 600)),
                argumentSet(
                        "ERROR, whose power state a spy belies",
                        healthy().is("error").seen(NO_GUEST)),
                argumentSet(
                        "ERROR on a compute that is down", healthy().is("error").down("a")));
    }

    @ParameterizedTest
    @MethodSource({"atRest", "onlyAtASecondGlance"})
    void findsNothing(Sketch cloud) {
        assertThat(cloud.flawsOfAll()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("atRest")
    void spendsNoCallOnIt(Sketch cloud) {
        assertThat(cloud.suspects()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {Gap.SERVERS, Gap.CELL})
    void missesNoOwnerThatItCouldNotList(String gap) {
        Sketch cloud = deleted()
                .port()
                .address("port-1")
                .holds("s1", "rp-a")
                .volume("in-use", 600)
                .attachment("s1", "a")
                .image("queued", "s1", 600)
                .seen(RUNS);

        assertThat(cloud.suspects()).hasSize(6);
        assertThat(cloud.gap(gap).suspects()).isEmpty();
    }

    @Test
    void missesNoAllocationOrAttachmentThatItCouldNotList() {
        assertThat(bare().novaHasVolume().suspects()).hasSize(2);
        assertThat(bare().novaHasVolume()
                        .gap(Gap.ALLOCATIONS)
                        .gap(Gap.ATTACHMENTS)
                        .suspects())
                .isEmpty();
    }
}
