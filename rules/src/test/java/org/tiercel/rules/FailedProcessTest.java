package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.tiercel.core.Event;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.FindingChange;
import org.tiercel.core.Layer.State;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Report;
import org.tiercel.core.spy.Watched;
import org.tiercel.core.spy.Watched.Condition;

class FailedProcessTest {
    private static final String COMPUTE = "nova-compute:h1";

    private final Fleet fleet = new Fleet(3, 1);
    private final Machine host = fleet.host(1);

    private void report(Happening what) {
        host.record(fleet.now, what);
        fleet.pass(0.05);
    }

    @Test
    void aCrashIsReportedBeforeTheNextTickAndStaysTheOneFinding() {
        host.compute = Condition.CRASHED;
        host.toTiercel = false;
        fleet.pass(0.05);
        host.toTiercel = true;
        fleet.event(new Event.Spied(fleet.clock(), host.batch(fleet.now), false));
        assertThat(fleet.open()).containsExactly("process-exited " + COMPUTE);
        assertThat(fleet.state(COMPUTE)).isEqualTo(State.DOWN);

        fleet.pass(60);
        fleet.event(new Event.Registration(fleet.clock(), new ComputeService("h1", false, true, false, true)));
        fleet.pass(60);
        assertThat(fleet.told())
                .as("Tiercel's own disabling is no plan")
                .containsExactly("opened process-exited " + COMPUTE);

        host.startCompute(fleet.now);
        fleet.pass(1);
        assertThat(fleet.open()).isEmpty();
        assertThat(fleet.state(COMPUTE)).as("it does not listen yet").isEqualTo(State.SUSPECT);
        fleet.event(new Event.Registration(fleet.clock(), new ComputeService("h1", true, false, false)));
        assertThat(fleet.pass(4).state(COMPUTE)).isEqualTo(State.UP);
        assertThat(fleet.told()).hasSize(2);
    }

    @Test
    void aPlannedStopRaisesNothing() {
        host.compute = Condition.STOPPED;
        fleet.pass(60);
        fleet.event(new Event.Registration(fleet.clock(), new ComputeService("h1", false, false, false)));

        assertThat(fleet.pass(600).told()).isEmpty();
        assertThat(fleet.state(COMPUTE)).isEqualTo(State.DOWN);
    }

    @Test
    void aPlannedStopThatItsSpyForgetsIsStillPlanned() {
        host.compute = Condition.STOPPED;
        fleet.pass(5);
        host.compute = Condition.VANISHED;

        assertThat(fleet.pass(60).told()).isEmpty();
    }

    @Test
    void aSilenceCoversOnlyItsLayer() {
        fleet.silence(host, "libvirt", 60);
        host.compute = Condition.CRASHED;
        assertThat(fleet.pass(1).open()).hasSize(1);

        fleet.silence(host, "nova-compute", 60);
        assertThat(fleet.pass(59).open()).isEmpty();
        assertThat(fleet.pass(2).open()).containsExactly("process-exited " + COMPUTE);
    }

    @Test
    void anAnswerOnTheBusOutranksASpyThatHasFallenSilent() {
        host.compute = Condition.CRASHED;
        fleet.pass(1);
        host.spy = Machine.Spy.DEAD;
        fleet.pass(40);
        assertThat(fleet.open()).containsExactlyInAnyOrder("process-exited " + COMPUTE, "spy-silent h1");
        assertThat(fleet.state(COMPUTE)).as("it may have been started since").isEqualTo(State.SUSPECT);

        host.startCompute(fleet.now);
        assertThat(fleet.pass(10).open()).containsExactly("spy-silent h1");
    }

    @Test
    void theHostsFindingTakesThePlaceOfItsProcesses() {
        host.compute = Condition.CRASHED;
        fleet.pass(1);
        host.on = false;

        assertThat(fleet.pass(10).open()).containsExactly("host-unreachable h1");
    }

    @ParameterizedTest
    @EnumSource(names = {"FROZEN", "STALLED"})
    void aWedgedComputeIsSuspectUntilItGoesOn(Condition condition) {
        host.compute = condition;
        assertThat(fleet.pass(5).open()).containsExactly("process-wedged " + COMPUTE);
        assertThat(fleet.pass(200).state(COMPUTE)).isEqualTo(State.SUSPECT);

        host.compute = Condition.RUNNING;
        assertThat(fleet.pass(7).told())
                .containsExactly("opened process-wedged " + COMPUTE, "resolved process-wedged " + COMPUTE);
    }

    @Test
    void aComputeThatLooksWellButAnswersNoPingIsWedged() {
        host.mute = true;

        assertThat(fleet.pass(12).open()).containsExactly("process-wedged " + COMPUTE);
    }

    @Test
    void aBriefFreezeOrAStalledBrokerIsNoWedge() {
        host.compute = Condition.FROZEN;
        fleet.pass(1.5);
        host.compute = Condition.RUNNING;
        fleet.pass(10);
        fleet.brokerStalls = true;

        fleet.pass(25);
        fleet.brokerStalls = false;

        assertThat(fleet.pass(25).told()).isEmpty();
    }

    @Test
    void aComputeThatReconnectsLaterThanItsSpyIsNotWedged() {
        host.toTiercel = host.toBus = false;
        fleet.pass(20);
        host.toTiercel = true;
        fleet.pass(40);
        host.toBus = true;

        assertThat(fleet.pass(10).told()).containsExactly("opened host-cut-off h1", "resolved host-cut-off h1");
    }

    @Test
    void aComputeThatHungBeforeItEverAnsweredIsWedgedInTheEnd() {
        var late = new Fleet(3, 1, fresh -> fresh.host(1).compute = Condition.STALLED);

        assertThat(late.pass(80).open()).containsExactly("process-wedged " + COMPUTE);
    }

    @Test
    void aComputeThatIsSlowToStartIsNotWedged() {
        host.compute = Condition.STOPPED;
        fleet.pass(1);
        host.startCompute(fleet.now);
        host.listensAt = fleet.now + 300_000;

        assertThat(fleet.pass(55).told()).isEmpty();
        assertThat(fleet.pass(200).open()).containsExactly("service-silent " + COMPUTE);
    }

    @Test
    void crashesDuringAnOutageGoOnRecordOnceAndAlarmNobody() {
        host.toTiercel = false;
        for (int i = 0; i < 5; i++) {
            host.compute = Condition.CRASHED;
            fleet.pass(2);
            host.startCompute(fleet.now);
            fleet.pass(58);
        }
        host.startSpy(fleet.now);
        host.toTiercel = true;
        fleet.pass(5);
        host.acknowledged = 0;
        fleet.restartDetectors();
        fleet.pass(5);

        assertThat(fleet.told())
                .filteredOn(line -> line.contains("process-exited"))
                .hasSize(5)
                .allMatch(line -> line.startsWith("resolved"));
        assertThat(fleet.changes)
                .extracting(FindingChange::finding)
                .filteredOn(finding -> finding.reason() == Finding.Reason.PROCESS_EXITED)
                .extracting(finding ->
                        Duration.between(Story.START, finding.openedAt()).toSeconds())
                .as("timed by when they happened")
                .containsExactly(8L, 68L, 128L, 188L, 248L);
    }

    @Test
    void aCrashThatOutlastsAnOutageIsReportedAfterIt() {
        fleet.paused = true;
        host.compute = Condition.CRASHED;
        fleet.pass(60);
        fleet.paused = false;

        assertThat(fleet.pass(2).told()).containsExactly("opened process-exited " + COMPUTE);
        assertThat(fleet.only().cause()).contains("exited at 00:00:08");
    }

    @Test
    void anEarlierRunsGoodbyeDoesNotExcuseALaterSilence() {
        host.toTiercel = false;
        fleet.stopSpy(host);
        fleet.pass(1);
        host.startSpy(fleet.now);
        host.toTiercel = true;
        fleet.pass(0.2);
        host.on = false;

        assertThat(fleet.pass(12).open()).containsExactly("host-unreachable h1");
    }

    @Test
    void refusalsAreReportedTogetherUntilTheyStop() {
        report(new Happening.OrderRefused(Happening.OrderRefused.Why.FORGED, "a bad seal", 3));
        report(new Happening.OrderRefused(Happening.OrderRefused.Why.DEPOSED, "epoch 1 is below 2", 1));
        assertThat(fleet.only().evidence())
                .extracting(Evidence::text)
                .containsExactly(
                        "3 commands were forged: a bad seal",
                        "1 command was from a deposed leader: epoch 1 is below 2");

        report(new Happening.Dropped(7));
        fleet.event(new Event.Forged(fleet.clock(), "h2", 1));
        assertThat(fleet.pass(500).open())
                .containsExactly("command-refused h1", "spy-dropped-events h1", "report-forged *");
        assertThat(fleet.pass(200).open()).isEmpty();
    }

    private void nova(String vmState, String task, String on) {
        var server = new Server(
                "vm",
                "web",
                "p",
                vmState.toUpperCase(Locale.ROOT),
                vmState,
                task,
                Server.Power.RUNNING,
                on,
                false,
                Story.START);
        fleet.event(new Event.Reading(fleet.clock(), "vm", new Snapshot(server, null)));
    }

    @ParameterizedTest
    @CsvSource({
        "CRASHED, active, , h1, true",
        "STOPPED, active, , h1, false",
        "CRASHED, stopped, , h1, false",
        "CRASHED, active, rebuilding, h1, false",
        "CRASHED, active, , h2, false"
    })
    void aGuestThatDiesIsReportedOnlyIfNovaCountsOnIt(
            Condition how, String vmState, String task, String on, boolean reported) {
        report(new Happening.GuestStarted("vm"));
        report(new Happening.GuestExited("vm", how, "killed"));
        fleet.pass(3);
        nova(vmState, task, on);
        assertThat(fleet.pass(7).open()).isEqualTo(reported ? List.of("guest-exited vm") : List.of());

        report(new Happening.GuestStarted("vm"));
        assertThat(fleet.open()).isEmpty();
    }

    @Test
    void aGuestThatIsRebootedRaisesNothing() {
        report(new Happening.GuestExited("vm", Condition.CRASHED, "killed"));
        fleet.pass(3);
        nova("active", null, "h1");
        fleet.pass(1);
        report(new Happening.GuestStarted("vm"));

        assertThat(fleet.pass(30).told()).isEmpty();
    }

    @Test
    void aPlannedStopDoesNotExcuseASuccessorThatNoSpySaw() {
        host.compute = Condition.STOPPED;
        fleet.pass(1);
        fleet.stopSpy(host);
        host.startCompute(fleet.now);
        fleet.pass(20);
        host.compute = Condition.CRASHED;

        assertThat(fleet.pass(60).open()).containsExactly("service-silent " + COMPUTE);
    }

    @Test
    void aProcessThatTheSpyComesBackToIsWatchedAgain() {
        host.incarnation = 2;
        fleet.pass(2);
        host.incarnation = 1;
        fleet.pass(2);
        host.compute = Condition.CRASHED;

        assertThat(fleet.pass(2).only().cause()).contains("process 1");
    }

    @Test
    void aCrashThatABeatHasRunAheadOfGoesOnRecord() {
        var next = new Watched("nova-compute", "process 2", Condition.RUNNING, "it runs", true);
        var beat = new Report.Beat(
                "h1", "run 1", fleet.now + 1, 1000, 1, List.of(), "log", host.log.size(), List.of(next), 0, null);
        fleet.event(new Event.Spied(fleet.clock(), beat, false));
        host.compute = Condition.CRASHED;
        host.observe(fleet.now);
        host.startCompute(fleet.now);

        assertThat(fleet.pass(5).told()).containsExactly("resolved process-exited " + COMPUTE);
    }

    @ParameterizedTest
    @CsvSource({"VANISHED, CRASHED", "STOPPED, CRASHED"})
    void laterWordOfHowItEndedDoesNotMoveTheExit(Condition first, Condition then) {
        host.compute = first;
        fleet.pass(60);
        host.compute = then;

        assertThat(fleet.pass(2).only().cause()).contains("exited at 00:00:08");
    }

    @Test
    void aCrashThatTurnsOutToBeAStopResolves() {
        host.compute = Condition.CRASHED;
        fleet.pass(1);
        host.compute = Condition.STOPPED;

        assertThat(fleet.pass(60).told())
                .containsExactly("opened process-exited " + COMPUTE, "resolved process-exited " + COMPUTE);
    }

    @Test
    void aSpyThatThawsHasTimeToFindTheSuccessor() {
        host.spy = Machine.Spy.FROZEN;
        fleet.pass(60);
        host.spy = Machine.Spy.RUNS;
        host.compute = Condition.CRASHED;

        assertThat(fleet.pass(1).state(COMPUTE)).isEqualTo(State.SUSPECT);
        assertThat(fleet.pass(3).state(COMPUTE)).isEqualTo(State.DOWN);
    }
}
