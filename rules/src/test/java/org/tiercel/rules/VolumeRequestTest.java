package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.tiercel.core.Event;
import org.tiercel.core.Event.Probe.Outcome;
import org.tiercel.core.Event.VolumeStep.Kind;
import org.tiercel.core.Evidence;
import org.tiercel.core.Operation;
import org.tiercel.core.RequestTrace;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.audit.ServerVolumes;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Volume;
import org.tiercel.core.cloud.VolumeService;
import org.tiercel.core.cloud.VolumeSnapshot;
import org.tiercel.fakes.FakeDossiers;

class VolumeRequestTest {
    private static final ServiceId BACKEND = ServiceId.volume("store@lvm");
    private static final ServiceId SCHEDULER = ServiceId.volumeScheduler(Story.BUS);

    private final Story story = new Story().probes(BACKEND, Outcome.ANSWERED).probes(SCHEDULER, Outcome.ANSWERED);
    private final Map<Subject, String> statuses = new LinkedHashMap<>();
    private List<Attachment> attachments = List.of();
    private boolean backendUp = true;
    private List<ServerAction.Step> recorded = List.of();

    @BeforeEach
    void hearTheBackend() {
        cast("first", Operation.CREATE_VOLUME);
        step("first", Operation.CREATE_VOLUME, Kind.BEGUN, BACKEND, Map.of());
        step("first", Operation.CREATE_VOLUME, Kind.ENDED, BACKEND, Map.of());
    }

    private void step(String id, Operation operation, Kind kind, ServiceId owner, Map<String, String> details) {
        var row = VolumeTable.of(operation);
        var subject = new Subject(row.subjectType(), id, id);
        statuses.put(subject, kind == Kind.ENDED ? "available" : row.statuses().get(0));
        String requestId = kind == Kind.FOUND ? null : Story.requestId(id, operation);
        story.event(new Event.VolumeStep(
                story.next(),
                operation,
                subject,
                requestId,
                kind,
                Evidence.Source.CAST,
                row.cast(),
                owner,
                null,
                details));
    }

    private void cast(String id, Operation operation) {
        step(id, operation, Kind.CAST, VolumeTable.of(operation).isOfCompute() ? Story.COMPUTE : BACKEND, Map.of());
    }

    private void findUnbound() {
        story.probes(BACKEND, Outcome.UNBOUND).pass(1);
        story.probes(BACKEND, Outcome.ANSWERED);
    }

    private void attachBegins() {
        cast("data", Operation.ATTACH_VOLUME);
        attachIsReceivedBy("first");
    }

    private void attachIsReceivedBy(String worker) {
        story.event(new Event.Receipt(
                story.next(),
                Event.ServerRef.of("web"),
                Story.requestId("data", Operation.ATTACH_VOLUME),
                "compute_attach_volume",
                Story.COMPUTE,
                worker));
    }

    /** Answers what the detectors ask of the API meanwhile, and returns the open findings about requests. */
    private List<String> after(int seconds) {
        for (int i = 0; i < seconds; i++) {
            story.pass(1);
            List.copyOf(story.askedVolumes).forEach(this::read);
            story.askedVolumes.clear();
        }
        return story.open().stream()
                .filter(open -> !open.startsWith("service-"))
                .toList();
    }

    private void read(Subject subject) {
        Instant at = story.next();
        String status = statuses.get(subject);
        var actions = Stream.of(Operation.ATTACH_VOLUME, Operation.DETACH_VOLUME)
                .map(operation ->
                        new ServerAction("any", Story.requestId(subject.id(), operation), "project", at, recorded))
                .toList();
        story.event(new Event.VolumeReading(
                at,
                FakeDossiers.ofVolume(
                        at,
                        subject,
                        new Volume(subject.id(), "", "project", status, null, 1, at),
                        attachments,
                        new VolumeService(ServiceId.VOLUME, BACKEND.place(), backendUp, false),
                        List.of(new ServerVolumes("web", null, List.of(), actions)),
                        new VolumeSnapshot(subject.id(), "", "project", "volume", status, at))));
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = ".*_VOLUME")
    void aLostCastIsFoundAndResolvesWhenTheStatusMovesOn(Operation operation) {
        cast("data", operation);
        findUnbound();
        story.restartTiercel();
        assertThat(after(12)).containsExactly("never-received data");
        assertThat(story.openFindings().get(0).commands())
                .isEqualTo(VolumeCommands.commands(operation, "data", Map.of(), false));
        statuses.replaceAll((subject, old) -> "error");
        assertThat(after(10)).isEmpty();
        assertThat(story.traces.values()).extracting(RequestTrace::state).containsOnly(RequestTrace.State.ENDED);
    }

    @Test
    void workThatHasBegunIsOnlyEverSlowEvenIfItsNotificationOvertookTheCast() {
        step("data", Operation.EXTEND_VOLUME, Kind.BEGUN, BACKEND, Map.of());
        cast("data", Operation.EXTEND_VOLUME);
        assertThat(after(290)).isEmpty();
        assertThat(after(30)).containsExactly("overdue data");
    }

    @Test
    void aBackendThatHasNeverNotifiedProvesNothing() {
        var other = ServiceId.volume("other@lvm");
        story.probes(other, Outcome.ANSWERED);
        step("data", Operation.CREATE_VOLUME, Kind.CAST, other, Map.of());
        story.probes(other, Outcome.UNBOUND).pass(1);
        story.probes(other, Outcome.ANSWERED);
        assertThat(after(120)).isEmpty();
    }

    @Test
    void norDoesOneThatHasFinishedARequestWithoutAWord() {
        cast("quick", Operation.CREATE_VOLUME);
        statuses.replaceAll((subject, old) -> "available");
        after(40);
        cast("data", Operation.CREATE_VOLUME);
        findUnbound();
        assertThat(after(120)).isEmpty();
    }

    @Test
    void aCloneAndTheDeleteOfItsSourceMayWaitForTheLock() {
        step("clone", Operation.CREATE_VOLUME, Kind.CAST, BACKEND, Map.of("source_id", "data"));
        cast("data", Operation.DELETE_VOLUME);
        cast("unrelated", Operation.DELETE_VOLUME);
        findUnbound();
        assertThat(after(120)).containsExactly("never-received unrelated");
    }

    @Test
    void aMemberOfAClusterMayHoldTheCast() {
        cast("data", Operation.DELETE_VOLUME);
        findUnbound();
        story.probes(BACKEND, Outcome.ANSWERED, 2, 0);
        assertThat(after(120)).containsExactly("overdue data");
    }

    @Test
    void alsoOnceTheBrokerHasDroppedThatMember() {
        story.probes(BACKEND, Outcome.ANSWERED, 2, 0).pass(1);
        cast("data", Operation.DELETE_VOLUME);
        findUnbound();
        assertThat(after(120)).containsExactly("overdue data");
    }

    @Test
    void soMayAFrozenBackend() {
        story.probes(BACKEND, Outcome.UNANSWERED);
        backendUp = false;
        cast("data", Operation.DELETE_VOLUME);
        assertThat(after(120)).isEmpty();
        assertThat(story.open()).containsExactly("service-silent " + BACKEND.id());
    }

    @Test
    void aNotificationMayHaveFallenIntoAGap() {
        cast("data", Operation.DELETE_VOLUME);
        findUnbound();
        story.busFails().pass(5).busReturns();
        assertThat(after(200)).isEmpty();
    }

    @Test
    void aSchedulerGetsTwoMinutes() {
        step("data", Operation.CREATE_VOLUME, Kind.CAST, SCHEDULER, Map.of());
        assertThat(after(115)).isEmpty();
        assertThat(after(20)).containsExactly("never-received data");
    }

    @Test
    void aDeadBackendStrandsWhatItHadBegunButNotWhatWaitsInItsQueue() {
        cast("begun", Operation.CREATE_VOLUME);
        step("begun", Operation.CREATE_VOLUME, Kind.BEGUN, BACKEND, Map.of());
        story.probes(BACKEND, Outcome.NO_CONSUMER, 0, 1);
        cast("queued", Operation.CREATE_VOLUME);
        assertThat(after(60)).isEmpty();
        backendUp = false;
        assertThat(after(40)).containsExactly("owner-down begun");
        story.probes(BACKEND, Outcome.ANSWERED);
        assertThat(after(2)).isEmpty();
    }

    @Test
    void aRequestFoundInAListingIsAtMostSlowWhileItsOwnerLives() {
        step("data", Operation.EXTEND_VOLUME, Kind.FOUND, BACKEND, Map.of());
        assertThat(after(320)).containsExactly("overdue data");
        story.probes(BACKEND, Outcome.NO_CONSUMER);
        backendUp = false;
        assertThat(after(60)).containsExactly("owner-down data");
        assertThat(story.openFindings()).anyMatch(finding -> finding.advice().contains("does not end an extend"));

        story.probes(BACKEND, Outcome.ANSWERED);
        backendUp = true;
        assertThat(after(60)).containsExactly("owner-down data");
        assertThat(story.openFindings())
                .singleElement()
                .satisfies(finding -> assertThat(finding.commands()).anyMatch(line -> line.contains("--size")));
    }

    @Test
    void anAttachIsStuckOnceItsComputeHasRestarted() {
        attachBegins();
        assertThat(after(30)).isEmpty();
        story.heartbeat("second");
        assertThat(after(25)).containsExactly("owner-restarted data");
    }

    @Test
    void notOneThatTheBrokerHasGivenToTheNewProcess() {
        attachBegins();
        attachIsReceivedBy("second");
        assertThat(after(50)).isEmpty();
    }

    @Test
    void anAttachThatNovaRecordsAsBegunIsNotLost() {
        recorded = List.of(new ServerAction.Step("compute_attach_volume", Story.COMPUTE.place(), false));
        cast("data", Operation.ATTACH_VOLUME);
        assertThat(after(40)).isEmpty();
    }

    @Test
    void manyLostCastsSetOffTheBrakeFirst() {
        IntStream.range(0, 20).forEach(i -> cast("data-" + i, Operation.DELETE_VOLUME));
        findUnbound();
        after(12);
        assertThat(story.told()).hasSize(21).startsWith("opened mass-failure cloud");
    }

    @Test
    void noCommandCallsAVolumeAvailableThatAGuestHas() {
        attachments = List.of(new Attachment("a1", "data", "web", "attached", null));
        cast("data", Operation.EXTEND_VOLUME);
        findUnbound();
        assertThat(after(12)).containsExactly("never-received data");
        assertThat(story.openFindings().get(0).commands()).startsWith("openstack volume set --state in-use data");
    }

    @Test
    void aBackendWhoseNotificationsMayBeLostIsOnlySlowUntilItTellsOfALaterCast() {
        findUnbound();
        after(5);
        cast("data", Operation.EXTEND_VOLUME);
        assertThat(after(120)).containsExactly("overdue data");

        cast("later", Operation.CREATE_VOLUME);
        step("later", Operation.CREATE_VOLUME, Kind.BEGUN, BACKEND, Map.of());
        assertThat(after(12)).containsExactly("never-received data");
    }

    @Test
    void aBindingThatWasLostOnlyAfterTheCastSaysNothingOfIt() {
        cast("data", Operation.EXTEND_VOLUME);
        after(30);
        findUnbound();
        assertThat(after(90)).containsExactly("overdue data");
    }
}
