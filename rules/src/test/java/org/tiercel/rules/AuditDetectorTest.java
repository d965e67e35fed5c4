package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Event;
import org.tiercel.core.Finding;
import org.tiercel.core.Operation;
import org.tiercel.core.Subject;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.cloud.Allocation;
import org.tiercel.core.cloud.Port;
import org.tiercel.core.cloud.Provider;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;

class AuditDetectorTest {
    private static final Subject CLAIM = new Subject(Subject.Type.ALLOCATION, "web", "web");
    private static final Instant LONG_AGO = Story.START.minus(Duration.ofDays(1));
    private static final String HOST = Story.COMPUTE.place();

    private final Story story = new Story();
    private final List<Port> ports = new ArrayList<>();
    private final List<Allocation> allocations = new ArrayList<>();
    private @Nullable Snapshot server;
    private int reads;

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
                        List.of(new Provider("provider", HOST, "provider", 1)),
                        ofPort ? List.of() : List.copyOf(allocations),
                        null,
                        List.of(),
                        null,
                        List.of(),
                        null,
                        null)));
    }

    private void pass(int seconds) {
        for (int i = 0; i < seconds; i++) {
            story.pass(1);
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
