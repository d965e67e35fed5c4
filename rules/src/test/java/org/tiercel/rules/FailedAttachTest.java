package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Event;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.Operation;
import org.tiercel.core.Subject;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.Seen;
import org.tiercel.core.audit.ServerVolumes;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.core.cloud.Volume;
import org.tiercel.rules.audit.Audit;

/** An attach fails on its compute, and Cinder cannot be told. */
class FailedAttachTest {
    private static final Subject ATTACHMENT = new Subject(Subject.Type.ATTACHMENT, "a1", "a1");
    private static final String HANDLER = "compute_attach_volume";
    private static final String HOST = Story.COMPUTE.place();

    private final Story story = new Story();
    private final Instant asked = story.now;
    private Attachment attachment = new Attachment("a1", "data", "web", "reserved", null);
    private List<String> novaLists = List.of();
    private boolean endRecorded = true;
    private String latest = "attach_volume";
    private boolean begun = true;
    private boolean gone;

    private void attachEnds(boolean failed) {
        story.event(new Event.VolumeStep(
                story.next(),
                Operation.ATTACH_VOLUME,
                new Subject(Subject.Type.VOLUME, "data", "data"),
                "req",
                Event.VolumeStep.Kind.CAST,
                Evidence.Source.CAST,
                "attach_volume",
                Story.COMPUTE,
                null,
                Map.of("server_id", "web", "attachment_id", "a1")));
        story.event(new Event.Finish(story.next(), Event.ServerRef.of("web"), "req", HANDLER, "first", failed));
        story.restartTiercel();
    }

    private Dossier dossier(Subject subject) {
        var step = new ServerAction.Step(HANDLER, HOST, endRecorded, endRecorded);
        var action = new ServerAction(latest, "req", "project", asked, begun ? List.of(step) : List.of());
        var snapshot = gone
                ? null
                : new Snapshot(
                        new Server(
                                "web",
                                "web",
                                "project",
                                "ACTIVE",
                                "active",
                                null,
                                Server.Power.RUNNING,
                                HOST,
                                false,
                                asked),
                        action);
        return new Dossier(
                story.next(),
                subject,
                subject.type() == Subject.Type.VOLUME ? null : snapshot,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                new Volume("data", "data", "project", attachment.status(), null, 1, asked),
                List.of(attachment),
                null,
                List.of(new ServerVolumes("web", snapshot, novaLists, List.of(action))),
                null,
                null,
                List.of(),
                List.of(),
                false);
    }

    private List<Finding> afterAMinute() {
        for (int second = 0; second < 60; second++) {
            story.pass(1);
            var subjects = List.copyOf(story.toExamine);
            story.toExamine.clear();
            subjects.forEach(subject -> story.event(new Event.Examined(story.next(), dossier(subject))));
        }
        return story.openFindings();
    }

    /** As the repair judges. */
    private List<String> doubts() {
        var found = afterAMinute();
        assertThat(found).hasSize(1);
        var seen = new Seen(found.get(0).details().get("forgotten_by"), List.of(), null);
        return Audit.judge(dossier(found.get(0).subject()), seen)
                .orElseThrow()
                .mending()
                .doubts();
    }

    private void apiBegins() {
        story.event(new Event.Notice(
                story.next(), Event.ServerRef.of("web"), "req", VolumeTable.FIRST_CALL, null, null, null, null));
    }

    @Test
    void oneThatIsNeverCastIsReleasedUnasked() {
        apiBegins();
        story.event(new Event.Reserving(story.next(), "web", "data")).restartTiercel();
        assertThat(afterAMinute()).isEmpty();
        assertThat(doubts()).isEmpty();
    }

    @Test
    void notAReservationThatFollowsAnAttachWhichWasCast() {
        story.event(new Event.Reserving(story.next(), "web", "data"));
        attachEnds(false);
        story.toExamine.add(ATTACHMENT);
        story.pass(20);
        assertThat(doubts()).singleElement().asString().contains("did not see Nova make");
    }

    @Test
    void oneThatNoComputeBeganIsReportedOnceAnyWouldHave() {
        novaLists = List.of("data");
        begun = false;
        var volume = new Subject(Subject.Type.VOLUME, "data", "data");
        story.pass(80).toExamine.add(volume);
        assertThat(afterAMinute()).isEmpty();
        story.toExamine.add(volume);
        assertThat(afterAMinute())
                .singleElement()
                .satisfies(finding -> assertThat(finding.commands())
                        .anyMatch(command -> command.endsWith("attachment delete a1"))
                        .noneMatch(command -> command.contains("remove volume")));
    }

    @Test
    void theReservationThatAFailedMoveLeavesIsNotToBeDeleted() {
        novaLists = List.of("data");
        latest = "resize";
        story.pass(20).toExamine.add(new Subject(Subject.Type.VOLUME, "data", "data"));
        assertThat(afterAMinute())
                .singleElement()
                .satisfies(finding ->
                        assertThat(finding.commands()).noneMatch(command -> command.contains("attachment delete")));
    }

    @Test
    void notThatOfAnotherVolume() {
        apiBegins();
        story.event(new Event.Reserving(story.next(), "web", "other"));
        assertThat(afterAMinute()).isEmpty();
        assertThat(doubts()).singleElement().asString().contains("did not see Nova make");
    }

    @Test
    void theCastOfASecondDoesNotHideTheFirst() {
        apiBegins();
        apiBegins();
        attachEnds(false);
        assertThat(story.pass(80).toExamine).isNotEmpty();
    }

    @Test
    void aHealthyOneCostsNoRead() {
        apiBegins();
        attachEnds(false);
        assertThat(story.pass(300).toExamine).isEmpty();
    }

    @Test
    void itsCastTakesBackNoLookThatAnotherHintAskedFor() {
        apiBegins();
        story.event(new Event.Finish(story.next(), Event.ServerRef.of("web"), "other", "compute_pause", "first", true));
        attachEnds(false);
        assertThat(story.pass(5).toExamine).isNotEmpty();
    }

    @Test
    void itsReservationIsReleasedUnasked() {
        attachEnds(true);
        assertThat(doubts()).isEmpty();
    }

    @Test
    void oneThatGotAConnectionNeedsAPerson() {
        attachment = new Attachment("a1", "data", "web", "attaching", null, HOST);
        attachEnds(true);
        assertThat(doubts()).singleElement().asString().contains("may still have the disk");
    }

    @Test
    void anotherReservationOfTheSameVolumeNeedsAPerson() {
        attachment = new Attachment("by-hand", "data", "web", "reserved", null);
        attachEnds(true);
        assertThat(doubts()).singleElement().asString().contains("did not see Nova make");
    }

    @Test
    void oneWhoseAttachWasNotSeenToFailNeedsAPerson() {
        attachEnds(false);
        story.toExamine.add(ATTACHMENT);
        story.pass(20);
        assertThat(doubts()).singleElement().asString().contains("did not see Nova make");
    }

    @Test
    void aServerThatVanishesUnseenIsNoGroundToReap() {
        attachEnds(true);
        gone = true;
        assertThat(doubts()).singleElement().asString().contains("delete its server");
    }

    @Test
    void isReportedThoughTheDatabaseKeptNovaFromTidyingUp() {
        novaLists = List.of("data");
        endRecorded = false;
        attachEnds(true);
        assertThat(afterAMinute()).extracting(Finding::summary).containsExactly("Volume data was left reserved");
    }

    @Test
    void aDetachThatClearsUpAfterItIsLeftToFinish() {
        novaLists = List.of("data");
        endRecorded = false;
        attachEnds(true);
        latest = "detach_volume";
        assertThat(afterAMinute()).isEmpty();
    }

    @Test
    void anAttachThatMayStillRunIsNotReported() {
        novaLists = List.of("data");
        endRecorded = false;
        story.toExamine.add(new Subject(Subject.Type.VOLUME, "data", "data"));
        story.pass(20);
        assertThat(afterAMinute()).isEmpty();
    }
}
