package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Event;
import org.tiercel.core.Event.Probe;
import org.tiercel.core.Finding;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Report;
import org.tiercel.core.spy.Watched;
import org.tiercel.core.spy.Watched.Condition;

/** Requests whose compute a spy has seen die. */
class DeadOwnerTest {
    private static final String HOST = Story.COMPUTE.place();
    private static final String EXITED = "process-exited " + Story.COMPUTE.id();

    private final Story story = new Story();
    private final Map<String, Watched> layers = new TreeMap<>();
    private String run = "run";
    private long number;

    @BeforeEach
    void watch() {
        spy(ServiceId.COMPUTE, "first", Condition.RUNNING).pass(4);
    }

    private long uptime() {
        return Duration.between(Story.START, story.next()).toMillis();
    }

    private DeadOwnerTest spy(String layer, String process, Condition condition) {
        var now = new Watched(layer, process, condition, "as a spy saw", true);
        layers.put(layer, now);
        return log(new Happening.LayerChanged(now));
    }

    private DeadOwnerTest log(Happening what) {
        var entry = new Report.Entry(++number, 0, what);
        var batch = new Report.Batch(HOST, run, uptime(), "log", List.of(entry), false);
        story.event(new Event.Spied(story.now, batch, false));
        return this;
    }

    private Story pass(int seconds) {
        for (int i = 0; i < seconds; i++) {
            var beat = new Report.Beat(
                    HOST, run, uptime(), 1000, 1, List.of(), "log", number, List.copyOf(layers.values()), 0, null);
            story.event(new Event.Spied(story.now, beat, false)).pass(1);
        }
        return story;
    }

    private DeadOwnerTest end(Condition how) {
        story.probes(Story.COMPUTE, Probe.Outcome.NO_CONSUMER);
        return spy(ServiceId.COMPUTE, "first", how);
    }

    @Test
    void itsRequestsAreStuckAsSoonAsTheApiHasBeenRead() {
        story.underWay("db", Operation.STOP);
        end(Condition.CRASHED);
        assertThat(story.open()).containsExactly(EXITED);

        story.list("db");
        assertThat(story.open()).containsExactly(EXITED, "owner-exited db");
        Finding layer = story.openFindings().get(0);
        assertThat(layer.affected()).extracting(Subject::id).containsExactly("db");
        assertThat(story.openFindings().get(1).causedBy()).isEqualTo(layer.id());

        story.nova(Story.COMPUTE, false);
        assertThat(pass(200).told()).as("Nova's word adds nothing").hasSize(2);
    }

    @Test
    void aRequestThatEndedJustBeforeIsNotStuck() {
        story.underWay("db", Operation.STOP).shows("db", "stopped", null, HOST, null);
        end(Condition.CRASHED);

        assertThat(pass(10).open()).containsExactly(EXITED);
    }

    @Test
    void aBuildThatWasHandedBackJustBeforeIsNotStuck() {
        story.underWay("web", Operation.CREATE);
        end(Condition.CRASHED);
        story.list("web")
                .event(story.castOf("web", Operation.CREATE, Story.CONDUCTOR, OperationTable.RESCHEDULE_CAST, 1));

        assertThat(pass(10).told()).containsExactly("opened " + EXITED);
    }

    @Test
    void aCastIsStuckOnlyIfItNoLongerWaitsInTheQueue() {
        story.cast("db", Operation.STOP);
        end(Condition.CRASHED);
        story.probes(Story.COMPUTE, Probe.Outcome.NO_CONSUMER, 0, 1);
        assertThat(pass(20).open()).containsExactly(EXITED);

        story.probes(Story.COMPUTE, Probe.Outcome.NO_CONSUMER, 0, 0);
        assertThat(pass(3).open()).containsExactly(EXITED, "owner-exited db");
    }

    @Test
    void aSuccessorsWorkIsNotTheDeadOnes() {
        end(Condition.CRASHED).spy(ServiceId.COMPUTE, "second", Condition.RUNNING);
        story.probes(Story.COMPUTE, Probe.Outcome.UNANSWERED).underWay("db", Operation.STOP);

        assertThat(pass(5).open()).isEmpty();
    }

    @Test
    void theFindingEndsWhenASuccessorListens() {
        story.underWay("db", Operation.STOP);
        end(Condition.CRASHED).pass(2);
        spy(ServiceId.COMPUTE, "second", Condition.RUNNING);
        assertThat(pass(2).open()).containsExactly("owner-exited db");

        story.probes(Story.COMPUTE, Probe.Outcome.ANSWERED);
        assertThat(pass(2).open()).isEmpty();
    }

    @Test
    void aPlannedRestartMakesNothingStuck() {
        story.underWay("db", Operation.STOP);

        assertThat(end(Condition.STOPPED).pass(20).told()).isEmpty();
    }

    private void conductorBegins() {
        story.accepted("web", Operation.CREATE)
                .event(story.castOf("web", Operation.CREATE, Story.CONDUCTOR, "schedule_and_build_instances", 0))
                .event(new Event.Receipt(
                        story.next(),
                        Event.ServerRef.of("web"),
                        Story.requestId("web", Operation.CREATE),
                        OperationTable.SCHEDULER_CALL,
                        Story.CONDUCTOR,
                        "w"));
    }

    private void twoConductors() {
        spy("nova-conductor", "a", Condition.RUNNING)
                .spy("nova-conductor-2", "b", Condition.RUNNING)
                .pass(1);
    }

    @Test
    void oneConductorsDeathMakesARequestSlowSoonerAndNeverStuck() {
        twoConductors();
        conductorBegins();
        spy("nova-conductor", "a", Condition.CRASHED).pass(5);
        spy("nova-conductor", "c", Condition.RUNNING);

        assertThat(pass(24).open()).isEmpty();
        assertThat(pass(10).open()).containsExactly("overdue web");
        assertThat(story.openFindings().get(0).cause()).contains("a process that may have had it crashed at");
        assertThat(pass(600).open()).containsExactly("overdue web");
    }

    @Test
    void soDoesTheDeathOfAConductorsWorker() {
        twoConductors();
        conductorBegins();
        log(new Happening.WorkerDied("nova-conductor-2", "worker 7 was killed"));

        assertThat(pass(40).open()).containsExactly("overdue web");
        assertThat(story.openFindings().get(0).evidence())
                .anyMatch(evidence -> evidence.text().endsWith("worker 7 was killed"));
    }

    @Test
    void aCrashBeforeTheRequestOrAPlannedStopHastensNothing() {
        twoConductors();
        spy("nova-conductor", "a", Condition.CRASHED)
                .spy("nova-conductor", "c", Condition.RUNNING)
                .pass(1);
        conductorBegins();
        spy("nova-conductor-2", "b", Condition.STOPPED);

        assertThat(pass(115).open()).isEmpty();
        assertThat(pass(15).open()).containsExactly("overdue web");
    }

    @Test
    void progressAfterTheCrashRestartsTheWait() {
        twoConductors();
        conductorBegins();
        spy("nova-conductor", "a", Condition.CRASHED)
                .spy("nova-conductor", "c", Condition.RUNNING)
                .pass(25);
        String id = Story.requestId("web", Operation.CREATE);
        story.event(new Event.Notice(
                story.next(),
                Event.ServerRef.of("web"),
                id,
                "scheduler.select_destinations.end",
                null,
                null,
                null,
                null));

        assertThat(pass(29).open()).isEmpty();
        assertThat(pass(10).open()).containsExactly("overdue web");
    }

    @Test
    void aRequestThatAnotherConductorHadGoesOnUnreported() {
        twoConductors();
        conductorBegins();
        spy("nova-conductor", "a", Condition.CRASHED).pass(10);
        story.underWay("web", Operation.CREATE);

        assertThat(pass(120).told()).containsExactly("opened process-exited nova-conductor:" + HOST);
    }

    @Test
    void theLastConductorsDeathAccountsForItsSilentQueue() {
        spy("nova-conductor", "a", Condition.RUNNING).spy("nova-conductor", "a", Condition.CRASHED);
        story.probes(Story.CONDUCTOR, Probe.Outcome.NO_CONSUMER);

        assertThat(pass(120).told()).containsExactly("opened process-exited nova-conductor:" + HOST);
        assertThat(story.openFindings().get(0).affected())
                .extracting(Subject::id)
                .containsExactly(Story.CONDUCTOR.id());
    }

    @Test
    void manyRequestsOfOneDeadComputeAreNoMassFailure() {
        IntStream.range(0, 30).forEach(i -> story.underWay("db" + i, Operation.STOP));

        assertThat(end(Condition.CRASHED).pass(3).open()).hasSize(31).doesNotContain("mass-failure cloud");
    }

    @Test
    void aFencedHostsRequestsAreStuck() {
        story.underWay("db", Operation.STOP)
                .probes(Story.COMPUTE, Probe.Outcome.UNANSWERED)
                .pass(10);
        assertThat(story.open()).isEmpty();

        story.event(new Event.Fenced(story.next(), HOST, true, "its power is off"))
                .list("db");
        assertThat(story.open()).containsExactly("host-fenced " + HOST, "owner-fenced db");
        assertThat(story.openFindings().get(1).causedBy())
                .isEqualTo(story.openFindings().get(0).id());
    }

    @Test
    void anExitThatASpyNoticesLateSaysNothingOfASuccessorsWork() {
        theSpyFallsSilent();
        story.underWay("db", Operation.STOP)
                .probes(Story.COMPUTE, Probe.Outcome.UNANSWERED)
                .pass(1);

        spy(ServiceId.COMPUTE, "first", Condition.CRASHED).pass(1);
        story.list("db");
        spy(ServiceId.COMPUTE, "second", Condition.RUNNING).pass(3);

        assertThat(story.told()).noneMatch(line -> line.contains("owner-exited"));
    }

    @Test
    void anExitThatASpyNoticesLateCountsOnceNothingListens() {
        story.underWay("db", Operation.STOP);
        theSpyFallsSilent();

        assertThat(end(Condition.VANISHED).pass(3).open()).contains("owner-exited db");
    }

    @Test
    void aCrashThatIsReadAfterAnOutageIsNotDatedByItsReading() {
        story.spiesSince = Story.START;
        pass(4).now = story.now.plus(Duration.ofHours(1));
        story.restartTiercel().busReturns();
        story.underWay("db", Operation.STOP).probes(Story.COMPUTE, Probe.Outcome.UNANSWERED);

        run = "a later run";
        spy(ServiceId.COMPUTE, "first", Condition.CRASHED).spy(ServiceId.COMPUTE, "second", Condition.RUNNING);
        story.spiesSince = story.next();
        pass(1).list("db");

        assertThat(pass(3).told()).noneMatch(line -> line.contains("owner-exited"));
    }

    private void theSpyFallsSilent() {
        story.pass(20);
        story.event(new Event.Sight(
                        story.now, new Subject(Subject.Type.BUS, Sources.SPIES, "spies"), Story.START, null))
                .event(new Event.Tick(story.now, List.of(Story.BUS, Sources.API, Sources.SERVERS, Sources.SPIES)));
    }
}
