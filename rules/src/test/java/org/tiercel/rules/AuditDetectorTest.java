package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.core.Event;
import org.tiercel.core.Finding;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Silence;
import org.tiercel.core.Subject;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.cloud.Allocation;
import org.tiercel.core.cloud.Image;
import org.tiercel.core.cloud.Port;
import org.tiercel.core.cloud.Provider;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Report;
import org.tiercel.core.spy.Watched;

class AuditDetectorTest {
    private static final Subject CLAIM = new Subject(Subject.Type.ALLOCATION, "web", "web");
    private static final Instant LONG_AGO = Story.START.minus(Duration.ofDays(1));
    private static final String HOST = Story.COMPUTE.place();

    private final Story story = new Story();
    private final List<Port> ports = new ArrayList<>();
    private final List<Allocation> allocations = new ArrayList<>();
    private @Nullable Snapshot server;
    private @Nullable Image image;
    /** What the spy on the host sees; null while it is silent. */
    private @Nullable List<String> guests;

    private int reads;
    private long uptime;

    private static Subject port(String id) {
        return new Subject(Subject.Type.PORT, id, id);
    }

    private void leak(String portId) {
        ports.add(new Port(portId, "", "project", "web", "compute:nova", 1, LONG_AGO, LONG_AGO));
    }

    private void examine(Subject subject) {
        reads++;
        Instant at = story.next();
        boolean ofPort = subject.type() == Subject.Type.PORT;
        var shown = ports.stream()
                .filter(port -> !ofPort || port.id().equals(subject.id()))
                .toList();
        story.event(new Event.Examined(
                at,
                new Dossier(
                        at,
                        subject,
                        server,
                        List.of(),
                        shown,
                        List.of(),
                        List.of(new Provider("provider", HOST, "provider", 1, HOST)),
                        ofPort ? List.of() : List.copyOf(allocations),
                        null,
                        List.of(),
                        null,
                        List.of(),
                        null,
                        image,
                        List.of(),
                        List.of(),
                        true)));
    }

    private void pass(int seconds) {
        for (int i = 0; i < seconds; i++) {
            story.pass(1);
            uptime += 1000;
            if (guests != null) {
                var beat = new Report.Beat(HOST, "run", uptime, 1000, 1, List.of(), "log", 0, List.of(), 0, guests);
                story.event(new Event.Spied(story.next(), beat, false));
            }
            var asked = List.copyOf(story.toExamine);
            story.toExamine.clear();
            asked.forEach(this::examine);
        }
    }

    private void notice(String type, String vmState) {
        story.event(new Event.Notice(story.next(), Event.ServerRef.of("web"), "req", type, null, vmState, null, null));
    }

    private void scheduled() {
        story.event(new Event.Receipt(
                story.next(), Event.ServerRef.of("web"), "req", OperationTable.SCHEDULER_CALL, Story.CONDUCTOR, "w"));
    }

    private void unbuilt() {
        server = new Snapshot(
                new Server("web", "web", "project", "ERROR", "error", null, Server.Power.OTHER, null, false, LONG_AGO),
                new ServerAction("create", "req", "project", LONG_AGO, List.of()));
    }

    private void rests(String status, String vmState) {
        allocations.clear();
        claim();
        server = new Snapshot(
                new Server("web", "web", "project", status, vmState, null, Server.Power.RUNNING, HOST, false, LONG_AGO),
                new ServerAction("create", "req", "project", LONG_AGO, List.of()));
    }

    private void spySees(String... serverIds) {
        guests = List.of(serverIds);
        pass(2);
    }

    private void castSnapshot() {
        story.accepted("web", Operation.SNAPSHOT)
                .event(new Event.Cast(
                        story.next(),
                        Event.ServerRef.of("web"),
                        Story.requestId("web", Operation.SNAPSHOT),
                        "snapshot_instance",
                        Story.COMPUTE,
                        Story.BUS,
                        null,
                        0,
                        Operation.SNAPSHOT,
                        "image"));
    }

    private void resetWithTheImageUnfilled() {
        image = new Image("image", "image", "project", "queued", "web", LONG_AGO, LONG_AGO);
        rests("ACTIVE", "active");
        story.shows("web", "active", null, HOST, server.action()).list("web");
        pass(30);
        examine(new Subject(Subject.Type.IMAGE, "image", "image"));
        pass(30);
    }

    private void claim() {
        allocations.add(new Allocation("web", "provider", Map.of("VCPU", 1L), 1L, "project", "user"));
    }

    private @Nullable String forgottenBy(String subjectId) {
        return story.openFindings().stream()
                .filter(finding -> finding.subject().id().equals(subjectId))
                .findFirst()
                .orElseThrow()
                .details()
                .get("forgotten_by");
    }

    @Test
    void reportsALeakAfterTwoLooksAndResolvesItOnceItHasGone() {
        leak("p");
        examine(port("p"));
        pass(8);
        examine(port("p"));
        assertThat(story.open()).isEmpty();

        story.restartTiercel();
        pass(4);
        assertThat(story.openFindings()).extracting(Finding::severity).containsExactly(Finding.Severity.WARNING);

        ports.clear();
        pass(20);
        assertThat(story.told()).containsExactly("opened port-orphaned p", "resolved port-orphaned p");
    }

    @Test
    void saysNothingOfAFlawThatPasses() {
        leak("p");
        examine(port("p"));
        ports.clear();
        pass(120);
        assertThat(story.told()).isEmpty();
        assertThat(reads).isEqualTo(2);
    }

    @Test
    void readsAnOpenFindingEverMoreRarely() {
        leak("p");
        examine(port("p"));
        pass(1000);
        assertThat(story.told()).containsExactly("opened port-orphaned p");
        assertThat(reads).isBetween(4, 9);
    }

    @Test
    void tellsAPortThatNovaMadeFromAUsersOwn() {
        List.of("made", "brought", "unknown").forEach(this::leak);
        story.event(new Event.Plugged(story.next(), "web", List.of("made"), List.of("brought")));
        story.restartTiercel();
        notice(Hints.DELETED, "deleted");
        pass(20);
        assertThat(forgottenBy("made")).isEqualTo("web");
        assertThat(forgottenBy("brought")).isNull();
        assertThat(forgottenBy("unknown")).isNull();
    }

    @Test
    void aUsersPortStaysTheUsersWhateverNovaSaysLater() {
        leak("p");
        story.event(new Event.Plugged(story.next(), "web", List.of(), List.of("p")));
        story.event(new Event.Plugged(story.next(), "web", List.of("p"), List.of()));
        notice(Hints.DELETED, "deleted");
        pass(20);
        assertThat(forgottenBy("p")).isNull();
    }

    @Test
    void aGuestThatOutlivesItsServerWasForgotten() {
        spySees("web");
        notice(Hints.DELETED, "deleted");
        pass(20);
        assertThat(story.open()).containsExactly("guest-orphaned web");
        assertThat(forgottenBy("web")).isEqualTo("web");

        spySees();
        pass(5);
        assertThat(story.open()).isEmpty();
    }

    @Test
    void aGuestThatIsStartedAgainAfterTheDeletionWasNot() {
        spySees("web");
        notice(Hints.DELETED, "deleted");
        spySees();
        pass(60);
        assertThat(story.told()).isEmpty();

        spySees("web");
        notice(Hints.DELETED, "deleted");
        pass(20);
        assertThat(forgottenBy("web")).isNull();
    }

    @Test
    void norWasOneWhoseExitAndStartComeInOneBatch() {
        spySees("web");
        notice(Hints.DELETED, "deleted");
        var entries = List.of(
                new Report.Entry(1, 0, new Happening.GuestExited("web", Watched.Condition.STOPPED, "")),
                new Report.Entry(2, 0, new Happening.GuestStarted("web")));
        story.event(new Event.Spied(story.next(), new Report.Batch(HOST, "run", uptime, "log", entries, false), false));
        pass(30);

        assertThat(story.open()).contains("guest-orphaned web");
        assertThat(forgottenBy("web")).isNull();
    }

    @Test
    void norOneThatIsSeenOnlyToStartBecauseItEndedWithItsHost() {
        spySees("web");
        notice(Hints.DELETED, "deleted");
        pass(300);
        assertThat(forgottenBy("web")).isEqualTo("web");

        var entries = List.of(new Report.Entry(1, 0, new Happening.GuestStarted("web")));
        story.event(new Event.Spied(story.next(), new Report.Batch(HOST, "run", uptime, "log", entries, false), false));
        pass(5);

        assertThat(forgottenBy("web")).isNull();
    }

    @Test
    void aFloodOfPortListsDoesNotPushADeletionOut() {
        var ledger = new Ledger((key, value) -> {});
        var witness = new Witness(ledger);
        Instant at = Story.START;
        witness.see(new Event.Plugged(at, "bringer", List.of(), List.of("own")));
        for (int i = 0; i < 120_000; i++) {
            at = at.plusMillis(6);
            witness.see(new Event.Plugged(at, "s" + i, List.of("p" + i), List.of()));
            if (i % 110_000 == 0) {
                witness.see(new Event.Notice(
                        at, Event.ServerRef.of("gone" + i), "req", Hints.DELETED, null, "deleted", null, null));
            }
        }
        witness.forgetOld(at);

        assertThat(ledger.pasts.size()).isEqualTo(80_000);
        assertThat(List.of("bringer", "gone0", "gone110000")).allMatch(id -> ledger.pasts.get(id) != null);
    }

    @Test
    void saysWhenOldFlawsFillItAndStillFollowsANewLeak() {
        for (int i = 0; i < 10_000; i++) {
            if (i % 100 == 0) {
                story.pass(1);
            }
            ports.clear();
            leak("p" + i);
            examine(port("p" + i));
        }
        ports.clear();
        leak("new");
        story.pass(1);
        assertThat(story.openFindings())
                .singleElement()
                .satisfies(finding -> assertThat(finding.kind()).isEqualTo(Finding.Kind.BLIND_SPOT));

        notice(Hints.DELETED, "deleted");
        pass(1200);
        assertThat(story.open()).containsExactly("port-orphaned new");
    }

    @Test
    void aSpyThatFallsSilentHasMendedNothing() {
        spySees("web");
        notice(Hints.DELETED, "deleted");
        pass(20);
        guests = null;
        int before = reads;
        pass(120);
        assertThat(reads).isGreaterThan(before);
        assertThat(story.open()).contains("guest-orphaned web");
    }

    @Test
    void reportsAnActiveServerWhoseGuestWent() {
        rests("ACTIVE", "active");
        spySees("web");
        spySees();
        pass(40);
        assertThat(story.open()).containsExactly("active-without-guest web");
        assertThat(story.openFindings()).extracting(Finding::severity).containsExactly(Finding.Severity.CRITICAL);
    }

    @Test
    void givesNovaTimeToNoticeAGuestThatPoweredItselfOff() {
        rests("ACTIVE", "active");
        spySees("web");
        spySees();
        pass(18);
        rests("SHUTOFF", "stopped");
        pass(60);
        assertThat(story.told()).isEmpty();
    }

    @Test
    void doesNotTrustASpyThatNeverSawAGuest() {
        rests("ACTIVE", "active");
        spySees();
        examine(new Subject(Subject.Type.SERVER, "web", "web"));
        pass(60);
        assertThat(story.told()).isEmpty();
    }

    @Test
    void waitsWhileTheHostIsSilenced() {
        spySees("web");
        story.event(new Event.Silenced(
                story.next(), 1, List.of(new Silence("s", HOST, null, "", story.now, story.now.plusSeconds(60)))));
        notice(Hints.DELETED, "deleted");
        pass(59);
        assertThat(story.told()).isEmpty();
        pass(120);
        assertThat(story.open()).containsExactly("guest-orphaned web");
    }

    @Test
    void theImageOfALostSnapshotWasForgotten() {
        castSnapshot();
        pass(30);
        assertThat(story.open()).containsExactly("never-received web");
        resetWithTheImageUnfilled();
        assertThat(forgottenBy("image")).isEqualTo("web");
    }

    @Test
    void butNotOnceTheCastHasArrivedAfterAll() {
        castSnapshot();
        pass(30);
        story.event(story.receiptOf("web", Operation.SNAPSHOT));
        resetWithTheImageUnfilled();
        assertThat(forgottenBy("image")).isNull();
    }

    @ParameterizedTest
    @CsvSource({"60000, web", "120000,"})
    void norWhileAHandlerMayStillWaitToRecordItsStart(long timeoutMillis, String forgottenBy) {
        story.timeoutMillis = timeoutMillis;
        castSnapshot();
        story.event(story.receiptOf("web", Operation.SNAPSHOT));
        for (int report = 0; report < 9; report++) {
            story.heartbeat("first");
            pass(10);
        }
        assertThat(story.open()).containsExactly("owner-gave-up web");
        resetWithTheImageUnfilled();
        assertThat(forgottenBy("image")).isEqualTo(forgottenBy);
    }

    @Test
    void norWhileItsComputeMayOnlyBeCutOffFromTheBus() {
        castSnapshot();
        story.event(story.receiptOf("web", Operation.SNAPSHOT));
        story.probes(Story.COMPUTE, Event.Probe.Outcome.NO_CONSUMER).nova(Story.COMPUTE, false);
        pass(120);
        assertThat(story.open()).contains("owner-down web");
        resetWithTheImageUnfilled();
        assertThat(forgottenBy("image")).isNull();
    }

    @Test
    void looksAtTheRecentWorkOfAComputeThatRestarts() {
        story.underWay("web", Operation.STOP).finished("web", Operation.STOP);
        rests("ERROR", "error");
        story.heartbeat("first");
        pass(30);
        assertThat(reads).isZero();

        story.heartbeat("second");
        pass(20);
        assertThat(story.open()).contains("error-with-guest web");
    }

    @Test
    void looksAtAGivenUpBuildWhenTheSchedulerIsBack() {
        var scheduler = ServiceId.scheduler(Story.BUS);
        story.probes(scheduler, Event.Probe.Outcome.NO_CONSUMER);
        scheduled();
        unbuilt();
        notice(Hints.GIVEN_UP, "error");
        pass(300);
        claim();
        pass(30);
        assertThat(story.open()).doesNotContain("allocation-unbuilt web");

        story.probes(scheduler, Event.Probe.Outcome.ANSWERED);
        pass(20);
        assertThat(story.open()).contains("allocation-unbuilt web");
    }

    @Test
    void looksAtTheWholeServerOnceOneOfItsFlawsIsMended() {
        rests("ACTIVE", "active");
        allocations.clear();
        examine(CLAIM);
        pass(15);
        assertThat(story.open()).containsExactly("allocation-missing web");

        rests("ERROR", "error");
        pass(40);
        assertThat(story.open()).containsExactly("error-with-guest web");
    }

    @Test
    void goesOnAfterTheClockStepsBack() {
        story.now = story.now.plusSeconds(3600);
        pass(5);
        leak("p");
        examine(port("p"));
        story.now = story.now.minusSeconds(3600);
        story.busReturns();
        pass(5);
        assertThat(story.open()).isEmpty();
        pass(30);
        assertThat(story.open()).containsExactly("port-orphaned p");
    }

    @Test
    void needsToHaveSeenTheDeletion() {
        leak("made");
        story.event(new Event.Plugged(story.next(), "web", List.of("made"), List.of()));
        examine(port("made"));
        pass(20);
        assertThat(forgottenBy("made")).isNull();
    }

    @Test
    void aHealthyDeleteCostsOneDossierAndAStopNone() {
        story.underWay("web", Operation.STOP).finished("web", Operation.STOP);
        pass(30);
        assertThat(reads).isZero();
        notice(Hints.DELETED, "deleted");
        notice(Hints.DELETED, "deleted");
        pass(120);
        assertThat(reads).isOne();
    }

    @Test
    void findsAClaimThatCameAfterTheConductorGaveUp() {
        scheduled();
        unbuilt();
        notice(Hints.GIVEN_UP, "error");
        pass(300);
        assertThat(story.open()).isEmpty();

        claim();
        notice("scheduler.select_destinations.end", null);
        pass(20);
        assertThat(story.open()).containsExactly("allocation-unbuilt web");
        assertThat(forgottenBy("web")).isEqualTo("web");
    }

    @Test
    void aResetToErrorProvesNothing() {
        scheduled();
        unbuilt();
        claim();
        story.event(new Event.Reading(story.next(), "web", server));
        story.event(story.updateOf("web", "req-reset", "error", null, "scheduling"));
        pass(30);
        assertThat(forgottenBy("web")).isNull();
    }

    @Test
    void waitsWhileARequestIsUnderWay() {
        claim();
        story.underWay("web", Operation.STOP);
        examine(CLAIM);
        pass(15);
        examine(CLAIM);
        assertThat(story.open()).isEmpty();

        story.finished("web", Operation.STOP);
        pass(30);
        assertThat(story.open()).containsExactly("allocation-orphaned web");
    }

    @Test
    void waitsWhileTheBusIsOutOfSight() {
        leak("p");
        examine(port("p"));
        story.busFails();
        pass(15);
        examine(port("p"));
        assertThat(story.open()).containsExactly("cannot-see bus");

        story.busReturns();
        pass(30);
        assertThat(story.open()).containsExactly("port-orphaned p");
    }

    @Test
    void hundredsOfOldLeaksAreNoMassFailure() {
        for (int i = 0; i < 300; i++) {
            leak("p" + i);
            examine(port("p" + i));
        }
        pass(60);
        assertThat(story.openFindings()).hasSize(300).allMatch(finding -> finding.kind() == Finding.Kind.ORPHAN);
    }

    @Test
    void doesNothingInAReplay() {
        var detectors = new Detectors(
                new Ledger((key, value) ->
                        assertThat(key).doesNotStartWith("past/").doesNotStartWith("inquiry/")),
                Limits.DEFAULT);
        detectors.step(new Event.Tick(Story.START, List.of()));
        detectors.step(new Event.Notice(
                Story.START, Event.ServerRef.of("web"), "req", Hints.DELETED, HOST, "deleted", null, null));
        assertThat(detectors.step(new Event.Tick(Story.START.plusSeconds(30), List.of())))
                .noneMatch(Effect.Ask.class::isInstance);
    }
}
