package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.core.Operation.CREATE;
import static org.tiercel.rules.Story.CONDUCTOR;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.tiercel.core.Event;
import org.tiercel.core.Event.Probe.Outcome;
import org.tiercel.core.Finding;
import org.tiercel.core.ServiceId;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.spy.Watched;

/** The conductor puts a new server into a cell, and no cast follows. */
class UncastBuildTest {
    private static final String UNSENT = "never-sent web";
    private static final String REQUEST = Story.requestId("web", CREATE);

    private final Story story = new Story();

    private void callsScheduler(String server, String worker) {
        story.event(new Event.Receipt(
                story.next(),
                Event.ServerRef.of(server),
                Story.requestId(server, CREATE),
                OperationTable.SCHEDULER_CALL,
                CONDUCTOR,
                worker));
    }

    private void scheduled() {
        story.accepted("web", CREATE).event(story.castOf("web", CREATE, CONDUCTOR, "schedule_and_build_instances", 0));
        callsScheduler("web", "first");
    }

    private void made() {
        scheduled();
        story.event(story.updateOf("web", REQUEST, "building", "scheduling", null));
    }

    /** The compute reports every ten seconds. */
    private Story pass(int seconds) {
        for (int second = 0; second < seconds; second++) {
            (second % 10 == 0 ? story.heartbeat("compute") : story).pass(1);
        }
        return story;
    }

    private Finding found() {
        return story.openFindings().stream()
                .filter(finding -> finding.reason() == Finding.Reason.NEVER_SENT)
                .findFirst()
                .orElseThrow();
    }

    private void isNeverCalledLost() {
        assertThat(pass(600).told()).noneMatch(told -> told.contains("never-"));
    }

    @Test
    void itIsLostOnceTheConductorHasHadTimeEnough() {
        made();
        assertThat(pass(104).told()).isEmpty();
        story.restartTiercel();
        assertThat(pass(8).open()).containsExactly(UNSENT);
        assertThat(found().details()).isEmpty();
        assertThat(found().commands()).singleElement().asString().startsWith("openstack server delete ");
        assertThat(found().advice()).contains("ERROR");
        assertThat(pass(600).told()).containsExactly("opened " + UNSENT);
    }

    @Test
    void aLateCastEndsTheFinding() {
        made();
        pass(120).underWay("web", CREATE);
        assertThat(pass(2).told()).containsExactly("opened " + UNSENT, "resolved " + UNSENT);
    }

    @ParameterizedTest
    @CsvSource({"first, false", "second, true"})
    void oneOfSeveralWorkersMayHoldItUnlessItHasBeenHeardSince(String heard, boolean mayGoOn) {
        story.probes(CONDUCTOR, Outcome.ANSWERED, 2, 0);
        made();
        pass(80);
        callsScheduler("db", heard);
        pass(35);
        assertThat(found().details().containsKey(Finding.MAY_GO_ON)).isEqualTo(mayGoOn);
    }

    @ParameterizedTest
    @CsvSource({"0, false", "30, true"})
    void orASpySawACrashJustThen(int after, boolean mayGoOn) {
        story.probes(CONDUCTOR, Outcome.ANSWERED, 2, 0);
        story.spySees(ServiceId.CONDUCTOR, Watched.Condition.RUNNING);
        pass(5);
        made();
        pass(after);
        story.spySees(ServiceId.CONDUCTOR, Watched.Condition.CRASHED);
        pass(115);
        assertThat(found().details().containsKey(Finding.MAY_GO_ON)).isEqualTo(mayGoOn);
    }

    @ParameterizedTest
    @CsvSource({"true, true", "false, false"})
    void soMayOneThatTheBrokerHasDroppedSince(boolean droppedSince, boolean mayGoOn) {
        story.probes(CONDUCTOR, Outcome.ANSWERED, 2, 0).pass(5);
        story.probes(CONDUCTOR, Outcome.ANSWERED, droppedSince ? 2 : 1, 0).pass(5);
        made();
        pass(60).probes(CONDUCTOR, Outcome.ANSWERED).restartTiercel();
        pass(55);
        assertThat(found().details().containsKey(Finding.MAY_GO_ON)).isEqualTo(mayGoOn);
    }

    @Test
    void notOneThatAComputeHasHandedBack() {
        made();
        story.event(story.castOf("web", CREATE, CONDUCTOR, OperationTable.RESCHEDULE_CAST, 1));
        callsScheduler("web", "first");
        isNeverCalledLost();
    }

    @Test
    void notOneThatTheSchedulerStillHas() {
        scheduled();
        isNeverCalledLost();
    }

    @Test
    void notOneThatIsStillABuildRequest() {
        made();
        story.shows("web", "building", "scheduling", null, null);
        isNeverCalledLost();
    }

    @Test
    void notOneThatAComputeHasBegunUnseen() {
        made();
        story.recorded("web");
        isNeverCalledLost();
    }

    @ParameterizedTest
    @EnumSource(names = {"NO_CONSUMER", "UNANSWERED"})
    void notWhileTheConductorIsSilent(Outcome outcome) {
        made();
        story.probes(CONDUCTOR, outcome);
        isNeverCalledLost();
    }

    @Test
    void notWhileWritesStallNorJustAfter() {
        made();
        story.heartbeat("compute").pass(10);
        for (int report = 0; report < 4; report++) {
            story.heartbeat("compute").pass(60);
        }
        pass(30).underWay("web", CREATE);
        isNeverCalledLost();
    }

    @Test
    void notAfterAGapThatMayHideItsCast() {
        made();
        story.busFails().pass(5).busReturns();
        isNeverCalledLost();
    }

    @ParameterizedTest
    @CsvSource({"true, false, overdue web", "false, false, overdue web", "false, true, never-sent web"})
    void notWhereAComputeInServiceMayBeOnABusThatIsNotTapped(boolean up, boolean disabled, String found) {
        story.event(new Event.Registration(story.next(), new ComputeService("never-heard", up, disabled, false)));
        made();
        assertThat(pass(200).open()).filteredOn(open -> open.endsWith("web")).containsExactly(found);
    }

    @Test
    void withSeveralCellsItsConductorMayBeWaitingForABroker() {
        story.cell = "cell";
        pass(5);
        made();
        pass(115);
        assertThat(found().details()).containsKey(Finding.MAY_GO_ON);
    }
}
