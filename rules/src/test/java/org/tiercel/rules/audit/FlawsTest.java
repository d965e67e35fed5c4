package org.tiercel.rules.audit;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;
import static org.tiercel.rules.audit.Sketch.FORGOTTEN;
import static org.tiercel.rules.audit.Sketch.NO_GUEST;
import static org.tiercel.rules.audit.Sketch.RUNS;
import static org.tiercel.rules.audit.Sketch.bare;
import static org.tiercel.rules.audit.Sketch.deleted;
import static org.tiercel.rules.audit.Sketch.healthy;
import static org.tiercel.rules.audit.Sketch.unheardOf;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;
import org.tiercel.core.audit.Fix;
import org.tiercel.core.audit.Flaw;
import org.tiercel.core.audit.Mending;
import org.tiercel.core.audit.Seen;
import org.tiercel.core.cloud.Allocation;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.ServerAction.Step;

/** Each fault gives one flaw, and says whether its mending may run unasked. */
class FlawsTest {
    private static final Step FAILED = new Step("compute_terminate_instance", "a", true, true);
    private static final Step ON_SOURCE = new Step("compute_resize_instance", "a", true, true);

    private static Sketch crashedMigration() {
        return bare().moved("migration", "migrating", "a", "b", 60)
                .holds("s1", "rp-b")
                .holds("m1", "rp-a");
    }

    private static Sketch failedDelete(String project, long age) {
        return healthy().is("error").port().asked("delete", project, age, FAILED);
    }

    private static Sketch failedMove(Step... steps) {
        return healthy()
                .is("error")
                .moved("resize", "error", "a", "b", 60)
                .asked("resize", "p1", 60, steps)
                .seen(RUNS);
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                argumentSet(
                        "a port that Nova forgot",
                        deleted().port("s1", "compute:nova", 2).seen(FORGOTTEN),
                        "port-orphaned: delete-port port-1 unasked"),
                argumentSet(
                        "a port that a user may have made",
                        deleted().port(),
                        "port-orphaned: delete-port port-1 proposed"),
                argumentSet(
                        "a port made for another server",
                        deleted().port().seen(new Seen("s2", List.of(), null)),
                        "port-orphaned: delete-port port-1 proposed"),
                argumentSet(
                        "an allocation that Nova forgot",
                        deleted().holds("s1", "rp-a").holds("s1", "gpu-a").seen(FORGOTTEN),
                        "allocation-orphaned: free-allocation s1 unasked"),
                argumentSet(
                        "an allocation of an archived server",
                        unheardOf().holds("s1", "rp-a"),
                        "allocation-orphaned: free-allocation s1 proposed"),
                argumentSet(
                        "an allocation of a move that is over",
                        healthy().moved("resize", "confirmed", "b", "a", 60).holds("m1", "rp-b"),
                        "allocation-orphaned: free-allocation m1 proposed"),
                argumentSet(
                        "a build that the conductor gave up",
                        healthy().is("error").hostless().seen(FORGOTTEN),
                        "allocation-unbuilt: free-allocation s1 unasked"),
                argumentSet(
                        "a build whose cast may still arrive",
                        healthy().is("error").hostless(),
                        "allocation-unbuilt: free-allocation s1 proposed"),
                argumentSet(
                        "a crash in a cold migration",
                        crashedMigration().seen(FORGOTTEN),
                        "allocation-misplaced: move-allocation s1 proposed"),
                argumentSet(
                        "... with the guest on the destination",
                        crashedMigration().seen(new Seen(null, List.of("b"), null)),
                        "allocation-misplaced"),
                argumentSet(
                        "a move that was given up while Placement was down",
                        givenUp(null).holds("s1", "rp-b"),
                        "allocation-misplaced: move-allocation s1 unasked"),
                argumentSet(
                        "... before the scheduler's claim",
                        givenUp(null),
                        "allocation-misplaced: move-allocation s1 unasked"),
                argumentSet(
                        "... after a compute had it",
                        givenUp("b"),
                        "allocation-misplaced: move-allocation s1 proposed"),
                argumentSet(
                        "... and a later one that a compute had",
                        givenUp(null).moved("resize", "error", "a", "b", 30),
                        "allocation-misplaced: move-allocation s1 proposed"),
                argumentSet(
                        "an allocation on two hosts",
                        healthy().holds("s1", "rp-b"),
                        "allocation-misplaced: move-allocation s1 proposed"),
                argumentSet("an allocation only on another host", bare().holds("s1", "rp-b"), "allocation-misplaced"),
                argumentSet("no allocation", bare(), "allocation-missing"),
                argumentSet(
                        "a migration that never ended",
                        healthy().moved("migration", "migrating", "a", "b", 60),
                        "migration-unended"),
                argumentSet(
                        "a reservation that Nova forgot",
                        deleted().volume("reserved", 1).attachment("s1", null).seen(FORGOTTEN),
                        "attachment-orphaned: delete-attachment at-1 unasked"),
                argumentSet(
                        "an attachment of an archived server",
                        unheardOf().volume("in-use", 60).attachment("s1", "a"),
                        "attachment-orphaned: delete-attachment at-1 proposed"),
                argumentSet(
                        "a reservation for a deleted server",
                        deleted().volume("reserved", 60).attachment("s1", null),
                        "attachment-orphaned: delete-attachment at-1 proposed"),
                argumentSet(
                        "an attachment only in Cinder",
                        healthy().volume("in-use", 60).attachment("s1", "a").seen(FORGOTTEN),
                        "attachment-disputed: delete-attachment at-1 proposed"),
                argumentSet(
                        "a reservation only in Cinder",
                        healthy().volume("reserved", 60).attachment("s1", null),
                        "attachment-disputed: delete-attachment at-1 proposed"),
                argumentSet(
                        "the reservation of an attach that failed",
                        healthy().volume("reserved", 60).attachment("s1", null).seen(FORGOTTEN),
                        "attachment-disputed: delete-attachment at-1 unasked"),
                argumentSet(
                        "an attachment only in Nova",
                        healthy().volume("available", 60).novaHasVolume(),
                        "attachment-disputed"),
                argumentSet(
                        "a volume left attaching",
                        healthy()
                                .volume("attaching", 1000)
                                .attachment("s1", "a")
                                .novaHasVolume()
                                .asked("attach_volume", "p1", 1000),
                        "attachment-disputed"),
                argumentSet("a volume reserved for nobody", healthy().volume("reserved", 600), "attachment-disputed"),
                argumentSet(
                        "a snapshot that was seen to die",
                        healthy().image("queued", "s1", 5).seen(FORGOTTEN),
                        "image-abandoned: delete-image i1 unasked"),
                argumentSet(
                        "a snapshot that was reset",
                        healthy().asked("createImage", "p1", 60).image("saving", "s1", 60),
                        "image-abandoned: delete-image i1 proposed"),
                argumentSet(
                        "a snapshot of an archived server",
                        unheardOf().image("queued", "s1", 200_000),
                        "image-abandoned: delete-image i1 proposed"),
                argumentSet(
                        "the guest of a deleted server",
                        deleted().seen(new Seen("s1", List.of("a"), null)),
                        "guest-orphaned: end-guest a/s1 unasked"),
                argumentSet(
                        "a guest that may not be Nova's",
                        unheardOf().seen(RUNS),
                        "guest-orphaned: end-guest a/s1 proposed"),
                argumentSet("a delete that just failed", failedDelete("p1", 5), "delete-failed: delete s1 unasked"),
                argumentSet(
                        "... long ago, which the repair judges by its setting",
                        failedDelete("p1", 86_400),
                        "delete-failed: delete s1 unasked"),
                argumentSet(
                        "... asked by another project", failedDelete("ops", 5), "delete-failed: delete s1 proposed"),
                argumentSet(
                        "... of a locked server", failedDelete("p1", 5).locked(), "delete-failed: delete s1 proposed"),
                argumentSet(
                        "... of one with a vTPM", failedDelete("p1", 5).withTpm(), "delete-failed: delete s1 proposed"),
                argumentSet(
                        "... on a compute that is down",
                        failedDelete("p1", 5).down("a"),
                        "delete-failed: delete s1 proposed"),
                argumentSet(
                        "a delete that someone reset",
                        healthy().is("error").asked("delete", "p1", 5),
                        "delete-failed: delete s1 proposed"),
                argumentSet(
                        "ERROR, with a guest that a spy sees",
                        healthy().is("error").power(Server.Power.OTHER).seen(RUNS),
                        "error-with-guest: reset-to-active s1 proposed"),
                argumentSet(
                        "... after a move that failed before it stopped the guest",
                        failedMove(ON_SOURCE),
                        "error-with-guest: reset-to-active s1 unasked"),
                argumentSet(
                        "... of a locked server",
                        failedMove(ON_SOURCE).locked(),
                        "error-with-guest: reset-to-active s1 proposed"),
                argumentSet(
                        "... of one with a vTPM",
                        failedMove(ON_SOURCE).withTpm(),
                        "error-with-guest: reset-to-active s1 proposed"),
                argumentSet(
                        "... with no spy",
                        failedMove(ON_SOURCE).seen(Seen.NOTHING),
                        "error-with-guest: reset-to-active s1 proposed"),
                argumentSet(
                        "... with a second guest",
                        failedMove(ON_SOURCE).seen(new Seen(null, List.of("a", "b"), null)),
                        "error-with-guest: reset-to-active s1 proposed"),
                argumentSet(
                        "... that the destination went on with",
                        failedMove(ON_SOURCE, new Step("compute_finish_resize", "a", true, true)),
                        "error-with-guest: reset-to-active s1 proposed"),
                argumentSet(
                        "... that failed on another host",
                        failedMove(new Step("compute_resize_instance", "b", true, true)),
                        "error-with-guest: reset-to-active s1 proposed"),
                argumentSet(
                        "ERROR, last seen running",
                        healthy().is("error"),
                        "error-with-guest: reset-to-active s1 proposed"),
                argumentSet(
                        "ACTIVE, with no guest by a spy's word",
                        healthy().seen(NO_GUEST),
                        "active-without-guest: stop s1 proposed"),
                argumentSet(
                        "... after a stop that failed",
                        stopped("p1", true, true),
                        "active-without-guest: stop s1 unasked"),
                argumentSet(
                        "... whose end is not recorded",
                        stopped("p1", false, false),
                        "active-without-guest: stop s1 proposed"),
                argumentSet(
                        "... that another project asked for",
                        stopped("p2", true, true),
                        "active-without-guest: stop s1 proposed"),
                argumentSet(
                        "... by Nova's word alone",
                        stopped("p1", true, true).seen(Seen.NOTHING).power(Server.Power.SHUTDOWN),
                        "active-without-guest: stop s1 proposed"),
                argumentSet(
                        "... after a stop that worked, and a reset",
                        stopped("p1", true, false),
                        "active-without-guest: stop s1 proposed"),
                argumentSet(
                        "ACTIVE after a lost start",
                        healthy().power(Server.Power.SHUTDOWN).asked("start", "p1", 60),
                        "active-without-guest: hard-reboot s1 proposed"),
                argumentSet(
                        "ACTIVE, with its guest elsewhere",
                        healthy().seen(new Seen(null, List.of("b"), "a")),
                        "active-without-guest"));
    }

    private static Sketch stopped(String project, boolean finished, boolean failed) {
        return healthy()
                .seen(NO_GUEST)
                .asked("stop", project, 60, new ServerAction.Step("compute_stop_instance", "a", finished, failed));
    }

    private static Sketch givenUp(String destination) {
        return bare().holds("m1", "rp-a").moved("resize", "error", "a", destination, 60);
    }

    @ParameterizedTest
    @MethodSource("faults")
    void findsOneFlaw(Sketch cloud, String expected) {
        assertThat(cloud.flaws()).singleElement().satisfies(flaw -> {
            assertThat(verdict(flaw)).isEqualTo(expected);
            assertThat(flaw.commands()).isNotEmpty();
            assertThat(flaw.evidence()).isNotEmpty();
            if (flaw.mending() != null) {
                flaw.mending()
                        .doubts()
                        .forEach(doubt -> assertThat(flaw.commands()).anyMatch(command -> command.contains(doubt)));
            }
        });
        assertThat(cloud.flawsOfAll()).isEqualTo(cloud.flaws());
    }

    @Test
    void neverReleasesAFloatingIpUnasked() {
        assertThat(deleted().port().address("port-1").seen(FORGOTTEN).flaws())
                .map(FlawsTest::verdict)
                .containsExactly(
                        "port-orphaned: delete-port port-1 unasked",
                        "floating-ip-orphaned: release-floating-ip ip-1 proposed");
    }

    @Test
    void freesNothingUnaskedWhileTheGuestRuns() {
        assertThat(deleted()
                        .holds("s1", "rp-a")
                        .volume("in-use", 60)
                        .attachment("s1", "a")
                        .seen(new Seen("s1", List.of("a"), null))
                        .flaws())
                .map(FlawsTest::verdict)
                .containsExactly(
                        "allocation-orphaned: free-allocation s1 proposed",
                        "attachment-orphaned: delete-attachment at-1 proposed",
                        "guest-orphaned: end-guest a/s1 unasked");
    }

    @Test
    void doesNotAdviseEndingAGuestThatNovaNeverHad() {
        Flaw strange = unheardOf().seen(RUNS).flaws().get(0);
        Flaw known = deleted().seen(RUNS).flaws().get(0);

        assertThat(strange.advice()).contains("Find out whose it is");
        assertThat(strange.commands()).singleElement().asString().contains("only if it is nobody's");
        assertThat(known.advice()).startsWith("End the guest");
    }

    @Test
    void swapsBothAllocationsInOneCallWithTheirGenerations() {
        Flaw flaw = crashedMigration().flaws().get(0);

        assertThat(requireNonNull(flaw.mending()).fixes())
                .singleElement()
                .extracting(Fix::body)
                .asString()
                .isEqualToIgnoringWhitespace("""
                {"s1": {"allocations": {"rp-a": {"resources": {"VCPU": 2}}},
                        "project_id": "p1", "user_id": "u1", "consumer_generation": 3},
                 "m1": {"allocations": {}, "project_id": "p1", "user_id": "u1", "consumer_generation": 1}}
                """);
        assertThat(flaw.commands())
                .containsExactly(
                        "openstack resource provider allocation delete m1  # beware: A move that failed may have left the guest or its disk on either host",
                        "openstack --os-placement-api-version 1.28 resource provider allocation set s1 --project-id p1 --user-id u1 --allocation rp=rp-a,VCPU=2");
    }

    @Test
    void keepsAStrangersTextOutOfBodiesAndShells() {
        var odd = new Allocation("s1", "rp-a", Map.of("VCPU", 2L), 3L, "p\"; rm x", "u1");
        Flaw flaw = bare().holds(odd).holds("s1", "rp-b").flaws().get(0);

        assertThat(flaw.mending()).isNull();
        assertThat(flaw.commands()).singleElement().asString().contains("--project-id 'p\"; rm x'");
    }

    @Test
    void namesWhatLiesAroundAServer() {
        var server = new Subject(Subject.Type.SERVER, "s1", "web-1");
        Sketch gone = deleted().port().address("port-1").holds("s1", "rp-a").attachment("s1", "a");

        assertThat(Audit.around(gone.dossier(server))).map(Subject::id).containsExactly("port-1", "ip-1", "s1", "at-1");
        assertThat(Audit.around(crashedMigration().dossier(server)))
                .map(Subject::type)
                .containsExactly(Subject.Type.ALLOCATION, Subject.Type.ALLOCATION, Subject.Type.MIGRATION);
        assertThat(Audit.around(
                        healthy().port().attachment("s1", "a").novaHasVolume().dossier(server)))
                .isEmpty();
    }

    private static String verdict(Flaw flaw) {
        Mending mending = flaw.mending();
        if (mending == null) {
            return Words.of(flaw.reason());
        }
        Fix fix = mending.fixes().get(0);
        return "%s: %s %s %s"
                .formatted(
                        Words.of(flaw.reason()),
                        Words.of(fix.act()),
                        fix.id(),
                        mending.doubts().isEmpty() ? "unasked" : "proposed");
    }

    @Test
    void onlyAnAttachmentThatNoComputeConnectedToIsReleasedUnasked() {
        assertThat(doubtsAboutAttachmentFrom(null)).isEmpty();
        assertThat(doubtsAboutAttachmentFrom("a")).singleElement().asString().contains("A compute connected");
    }

    private static List<String> doubtsAboutAttachmentFrom(String connector) {
        Sketch left = Sketch.deleted().volume("in-use", 600).attachment("s1", connector);
        return left.seen(Sketch.FORGOTTEN).flaws().get(0).mending().doubts();
    }
}
