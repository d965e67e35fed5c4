package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.core.Operation.STOP;
import static org.tiercel.rules.Story.COMPUTE;
import static org.tiercel.rules.Story.CONDUCTOR;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.tiercel.core.Event;
import org.tiercel.core.Event.Probe.Outcome;
import org.tiercel.core.Finding;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.spy.Watched;

/** The database is away just when a compute's handler needs it. */
class AbandonmentTest {
    private static final String GAVE_UP = "owner-gave-up web";

    private final Story story = new Story();

    private Story fails(Operation operation) {
        var end = story.underWay("web", operation).pass(1).finishOf("web", operation);
        return story.event(
                new Event.Finish(end.at(), end.server(), end.requestId(), end.handler(), end.worker(), true));
    }

    private Story cannotRecord(Operation operation) {
        return story.cast("web", operation).event(story.receiptOf("web", operation));
    }

    /** The compute reports every ten seconds. */
    private static Story pass(Story story, int seconds) {
        for (int second = 0; second < seconds; second++) {
            (second % 10 == 0 ? story.heartbeat("first") : story).pass(1);
        }
        return story;
    }

    private Request requestOf(String server) {
        return story.stored.values().stream()
                .flatMap(value -> value instanceof Track track ? track.requests().stream() : Stream.empty())
                .filter(request -> request.id().equals(Story.requestId(server, request.operation())))
                .findFirst()
                .orElseThrow();
    }

    private void neverGivesUp() {
        assertThat(pass(story, 600).told()).noneMatch(told -> told.contains("gave-up"));
    }

    @ParameterizedTest
    @EnumSource(names = {"STOP", "START", "DELETE", "CREATE", "REBOOT"})
    void aHandlerThatFailedAndLeftItsTask(Operation operation) {
        assertThat(pass(fails(operation), 59).told()).isEmpty();
        assertThat(pass(story.restartTiercel(), 8).open()).containsExactly(GAVE_UP);
        assertThat(story.openFindings().get(0).details()).doesNotContainKey(Finding.UNRECORDED);
        assertThat(pass(story, 600).told()).containsExactly("opened " + GAVE_UP);
    }

    @Test
    void itResolvesWhenTheTaskGoes() {
        pass(fails(STOP), 70).shows("web", "stopped", null, COMPUTE.place(), null);
        assertThat(story.pass(30).told()).containsExactly("opened " + GAVE_UP, "resolved " + GAVE_UP);
    }

    @Test
    void notOneThatClearedItsTaskUnseen() {
        fails(STOP).shows("web", "active", null, COMPUTE.place(), null);
        assertThat(pass(story, 600).told()).isEmpty();
    }

    @Test
    void notOneWhoseCastWasDeliveredTwice() {
        fails(Operation.CREATE).recorded("web", 2);
        neverGivesUp();
    }

    @Test
    void alsoABuildThatAnotherComputeHadHandedBack() {
        String handler = ServerOperations.BUILD_HANDLER;
        var runs = List.of(
                new ServerAction.Step(handler, COMPUTE.place(), false),
                new ServerAction.Step(handler, "compute-2", true));
        var action = new ServerAction("create", Story.requestId("web", Operation.CREATE), "project", story.now, runs);
        fails(Operation.CREATE).shows("web", "building", "scheduling", null, action);
        assertThat(pass(story, 70).open()).containsExactly(GAVE_UP);
    }

    @Test
    void aLiveMigrationThatWaitsItsTurnIsNotWorthARead() {
        cannotRecord(Operation.LIVE_MIGRATE).cast("db", STOP).event(story.receiptOf("db", STOP));
        assertThat(Abandonment.silenceShowsAt(requestOf("web"))).isEmpty();
        assertThat(Abandonment.silenceShowsAt(requestOf("db"))).isPresent();
    }

    @Test
    void notOneThatEndedWell() {
        story.underWay("web", STOP).event(story.finishOf("web", STOP)).pass(70).list("web");
        neverGivesUp();
    }

    @Test
    void notWhileTheConductorMayHoldTheCallThatClearsIt() {
        pass(fails(STOP).probes(CONDUCTOR, Outcome.UNANSWERED), 120);
        story.shows("web", "active", null, COMPUTE.place(), null).probes(CONDUCTOR, Outcome.ANSWERED);
        neverGivesUp();
    }

    @ParameterizedTest
    @EnumSource(names = {"STOP", "DELETE", "CREATE"})
    void aHandlerWhoseStartWasNeverRecorded(Operation operation) {
        assertThat(pass(cannotRecord(operation), 74).told()).isEmpty();
        assertThat(pass(story, 8).open()).containsExactly(GAVE_UP);
        assertThat(story.openFindings().get(0).details()).containsKey(Finding.UNRECORDED);
    }

    @ParameterizedTest
    @CsvSource({"60000, false, false", "60000, true, true", "61000, false, true", ", false, true"})
    void itMayYetBeginUnlessItsCallHasTimedOut(Long timeoutMillis, boolean brokerWasAway, boolean mayGoOn) {
        story.timeoutMillis = timeoutMillis;
        cannotRecord(STOP);
        if (brokerWasAway) {
            story.busFails().pass(30).busReturns();
        }
        assertThat(pass(story, 100).open()).containsExactly(GAVE_UP);
        assertThat(story.openFindings().get(0).details().containsKey(Finding.MAY_GO_ON))
                .isEqualTo(mayGoOn);
    }

    @ParameterizedTest
    @CsvSource({"STOP, true", "CREATE, false"})
    void oneOfSeveralWorkersMayHoldItsCallToClearTheTask(Operation operation, boolean mayGoOn) {
        story.probes(CONDUCTOR, Outcome.ANSWERED, 2, 0).timeoutMillis = 60_000L;
        assertThat(pass(cannotRecord(operation), 100).open()).containsExactly(GAVE_UP);
        assertThat(story.openFindings().get(0).details().containsKey(Finding.MAY_GO_ON))
                .isEqualTo(mayGoOn);
    }

    @ParameterizedTest
    @CsvSource({"0, false", "30, true"})
    void unlessASpySawOneCrashJustThen(int after, boolean mayGoOn) {
        story.probes(CONDUCTOR, Outcome.ANSWERED, 2, 0).timeoutMillis = 60_000L;
        story.spySees(ServiceId.CONDUCTOR, Watched.Condition.RUNNING).pass(5);
        pass(cannotRecord(STOP), after).spySees(ServiceId.CONDUCTOR, Watched.Condition.CRASHED);
        var finding = pass(story, 100).openFindings().stream()
                .filter(open -> open.reason() == Finding.Reason.OWNER_GAVE_UP)
                .findFirst()
                .orElseThrow();
        assertThat(finding.details().containsKey(Finding.MAY_GO_ON)).isEqualTo(mayGoOn);
    }

    @Test
    void notOneThatWaitsForALock() {
        story.underWay("web", STOP);
        neverGivesUp();
    }

    @Test
    void notOneWhoseStartAStalledConductorRecordsLate() {
        pass(cannotRecord(STOP).probes(CONDUCTOR, Outcome.UNANSWERED), 120);
        story.recorded("web").probes(CONDUCTOR, Outcome.ANSWERED);
        neverGivesUp();
    }

    @Test
    void notOneThatHasShownWorkThoughItsEventIsHidden() {
        String id = Story.requestId("web", STOP);
        cannotRecord(STOP)
                .event(new Event.Notice(
                        story.next(),
                        Event.ServerRef.of("web"),
                        id,
                        "instance.power_off.start",
                        COMPUTE.place(),
                        null,
                        null,
                        null));
        neverGivesUp();
    }

    @ParameterizedTest
    @EnumSource(names = {"ANSWERED", "NOT_PINGED"})
    void notWhileWritesStallAndEachReportWaitsForItsTimeout(Outcome conductor) {
        fails(STOP).probes(CONDUCTOR, conductor).cast("db", STOP).event(story.receiptOf("db", STOP));
        story.heartbeat("first").pass(10);
        for (int report = 0; report < 4; report++) {
            story.heartbeat("first").pass(60);
        }
        assertThat(story.told()).containsExactly("opened overdue web", "opened overdue db");
    }

    @Test
    void aBuildWhoseTaskWasOnlyCleared() {
        cannotRecord(Operation.CREATE)
                .event(story.updateOf("web", Story.requestId("web", Operation.CREATE), "building", null, "scheduling"));
        assertThat(pass(story, 85).open()).containsExactly(GAVE_UP);
    }

    @Test
    void aStartThatIsRecordedLateEndsTheFinding() {
        pass(cannotRecord(STOP), 85).recorded("web");
        assertThat(pass(story, 30).told()).containsExactly("opened " + GAVE_UP, "resolved " + GAVE_UP);
    }

    @Test
    void manyThatAStallHeldAreNoMassFailure() {
        var servers = IntStream.range(0, 30).mapToObj(i -> "web-" + i).toList();
        servers.forEach(server -> story.cast(server, STOP).event(story.receiptOf(server, STOP)));
        story.pass(100);
        servers.forEach(story::recorded);
        assertThat(pass(story, 60).told()).isEmpty();
    }
}
