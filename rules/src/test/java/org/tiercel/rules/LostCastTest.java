package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.core.Operation.CREATE;
import static org.tiercel.core.Operation.DELETE;
import static org.tiercel.core.Operation.REBOOT;
import static org.tiercel.core.Operation.STOP;
import static org.tiercel.rules.Story.COMPUTE;
import static org.tiercel.rules.Story.CONDUCTOR;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.tiercel.core.Event;
import org.tiercel.core.Event.Probe.Outcome;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;

class LostCastTest {
    private static final String LOST = "never-received web";

    private final Story story = new Story();

    @ParameterizedTest
    @EnumSource(names = {"CREATE", "DELETE", "START", "STOP", "REBOOT"})
    void aCastWithNoReceiptIsLostOnceItsReceiverHasAnsweredTwice(Operation operation) {
        assertThat(story.cast("web", operation).pass(2).told()).isEmpty();

        assertThat(story.pass(3).open()).containsExactly(LOST);
        Finding finding = story.openFindings().get(0);
        assertThat(finding.kind()).isEqualTo(Finding.Kind.LOST_CAST);
        assertThat(finding.operation()).isEqualTo(operation);
        assertThat(finding.owner()).isEqualTo("nova-compute:compute-1");
        assertThat(finding.requestId()).isEqualTo(Story.requestId("web", operation));
        assertThat(finding.evidence())
                .extracting(Evidence::source)
                .containsExactlyInAnyOrder(Evidence.Source.CAST, Evidence.Source.PING, Evidence.Source.API);
        assertThat(story.pass(3600).told()).as("reported once").containsExactly("opened " + LOST);
    }

    @ParameterizedTest
    @EnumSource(names = {"CREATE", "DELETE", "START", "STOP", "REBOOT"})
    void aCastThatWasBegunIsNot(Operation operation) {
        story.underWay("web", operation).pass(60).finished("web", operation).pass(3600);
        assertThat(story.told()).isEmpty();
    }

    static Stream<Arguments> doubts() {
        return Stream.of(
                doubt("the compute is frozen", story -> story.probes(COMPUTE, Outcome.UNANSWERED)),
                doubt("the queue is still unbound", story -> story.probes(COMPUTE, Outcome.UNBOUND)),
                doubt("the queue is not empty", story -> story.probes(COMPUTE, Outcome.ANSWERED, 1, 1)),
                doubt("a stale connection may hold the cast", story -> story.probes(COMPUTE, Outcome.ANSWERED, 2, 0)),
                doubt("the conductor is stalled", story -> story.probes(CONDUCTOR, Outcome.UNANSWERED)),
                doubt("the database is stalled", story -> story.apiAnswers = false),
                doubt("the API has the receipt that the tap missed", story -> story.recorded("web")),
                doubt("the tap lags", story -> story.busLags = true),
                doubt("the tap is cut off", Story::busFails),
                doubt("the tap had a gap just now", Story::busReturns),
                doubt(
                        "Tiercel only listens, and nothing later was begun",
                        story -> story.probes(COMPUTE, Outcome.NOT_PINGED)),
                doubt("the request is over", story -> story.shows("web", "stopped", null, "compute-1", null)));
    }

    private static Arguments doubt(String name, Consumer<Story> twist) {
        return Arguments.of(name, twist);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("doubts")
    void isNotCalledLostWhile(String name, Consumer<Story> twist) {
        twist.accept(story.cast("web", STOP));
        assertThat(story.pass(50).told()).noneMatch(line -> line.contains("web"));
    }

    @Test
    void anAnswerThatWaitedOutAStallConfirmsNothing() {
        story.apiAnswers = false;
        story.cast("web", STOP).pass(5);
        var action = new ServerAction("stop", Story.requestId("web", STOP), "project", story.now, List.of());
        var server = new Server(
                "web",
                "web",
                "project",
                "ACTIVE",
                "active",
                "powering-off",
                Server.Power.RUNNING,
                "compute-1",
                false,
                story.now);
        var reading = new Event.Reading(story.now, "web", new Snapshot(server, action));

        assertThat(story.pass(20).event(reading).pass(5).told()).isEmpty();
    }

    @Test
    void listeningOnlyALaterCastThatWasBegunIsTheEvidence() {
        story.probes(COMPUTE, Outcome.NOT_PINGED)
                .probes(CONDUCTOR, Outcome.NOT_PINGED)
                .cast("web", STOP)
                .pass(10);
        assertThat(story.underWay("other", REBOOT).pass(5).open()).containsExactly(LOST);
    }

    @Test
    void afterAGapTheApiMustHaveHadTimeToRecordAReceipt() {
        story.cast("web", STOP).busReturns().pass(74);
        assertThat(story.open()).containsExactly("overdue web");
        assertThat(story.pass(6).told())
                .containsExactly("opened overdue web", "resolved overdue web", "opened " + LOST);
    }

    @Test
    void aRequestFromLastWeekIsFoundInTheListing() {
        story.accepted("web", STOP, story.now.minus(Duration.ofDays(7)))
                .list("web")
                .pass(5);
        assertThat(story.open()).containsExactly(LOST);
    }

    @Test
    void aBuildMayWaitBehindAnother() {
        story.underWay("first", CREATE)
                .cast("web", CREATE)
                .underWay("other", STOP)
                .finished("other", STOP)
                .pass(180);
        assertThat(story.told()).isEmpty();

        assertThat(story.finished("first", CREATE).pass(5).open())
                .as("the slot is free")
                .containsExactly(LOST);
    }

    @Test
    void aBuildThatALaterOneOvertookIsLost() {
        story.underWay("first", CREATE)
                .cast("web", CREATE)
                .underWay("twin", CREATE)
                .pass(30);
        assertThat(story.told()).as("cast together, so perhaps queued first").isEmpty();
        assertThat(story.underWay("later", CREATE).pass(5).open()).containsExactly(LOST);
    }

    static Stream<Arguments> slotHolders() {
        return Stream.of(
                doubt(
                        "a snapshot",
                        story -> story.event(new Event.Receipt(
                                story.next(),
                                Event.ServerRef.of("first"),
                                "req-1",
                                "compute_snapshot_instance",
                                COMPUTE,
                                "first"))),
                doubt(
                        "a build whose last compute is heard to finish only now",
                        story -> story.underWay("first", CREATE)
                                .event(new Event.Finish(
                                        story.next(),
                                        Event.ServerRef.of("first"),
                                        Story.requestId("first", CREATE),
                                        "compute__do_build_and_run_instance",
                                        "another",
                                        false))),
                doubt(
                        "work that only a listing showed",
                        story -> story.event(new Event.Busy(story.next(), "first", "compute-1"))),
                doubt(
                        "a hung build that was reset hours ago",
                        story -> story.underWay("first", CREATE)
                                .event(story.updateOf("first", "req-reset", "error", null, "spawning"))
                                .pass(7200)),
                doubt(
                        "a failed build that may still be cleaning up",
                        story -> story.underWay("first", CREATE)
                                .event(new Event.Notice(
                                        story.next(),
                                        Event.ServerRef.of("first"),
                                        Story.requestId("first", CREATE),
                                        "instance.create.error",
                                        "compute-1",
                                        "building",
                                        null,
                                        null))
                                .finished("first", CREATE)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("slotHolders")
    void aBuildMayWaitBehind(String name, Consumer<Story> holder) {
        holder.accept(story);
        assertThat(story.cast("web", CREATE).pass(50).told()).isEmpty();
    }

    @Test
    void aRestartFreesTheSlotsOfTheOldProcess() {
        story.underWay("first", CREATE)
                .shows("first", "error", null, "compute-1", null)
                .heartbeat("second");
        assertThat(story.cast("web", CREATE).pass(5).open()).containsExactly(LOST);
    }

    @Test
    void aReceiptMayWaitOnAConnectionThatHasNotComeBackAfterTheBrokerFailed() {
        story.busFails().pass(20).busReturns().pass(1).cast("web", STOP).pass(22);
        assertThat(story.open()).isEmpty();
        assertThat(story.pass(7).open()).containsExactly(LOST);
    }

    @Test
    void aBuildKeepsItsSlotAfterItsServerIsDeletedOrReset() {
        story.underWay("first", CREATE).event(story.updateOf("first", "req-reset", "error", null, "spawning"));
        story.underWay("first", DELETE).cast("web", CREATE).pass(120);
        assertThat(story.told()).isEmpty();
    }

    @Test
    void theOperatorCanSayHowManyBuildsRunAtOnce() {
        var roomy = new Story(new Limits(Limits.DEFAULT.slowAfter(), 2, 20, 5, Duration.ofMinutes(15)));
        assertThat(roomy.underWay("first", CREATE).cast("web", CREATE).pass(5).open())
                .containsExactly(LOST);
    }

    @Test
    void aBuildMayWaitBehindOnesThatBeganInAGap() {
        story.lists = false;
        story.busReturns().pass(1).cast("web", CREATE).pass(30);
        assertThat(story.told()).as("not listed since").isEmpty();

        story.lists = true;
        story.accepted("first", CREATE).recorded("first").list("first").pass(60);
        assertThat(story.told()).as("listed").isEmpty();
    }

    @Test
    void aRescheduledBuildIsFollowedToItsNextCompute() {
        var second = ServiceId.compute("compute-2");
        story.probes(second, Outcome.ANSWERED).underWay("web", CREATE);
        story.event(story.castOf("web", CREATE, CONDUCTOR, OperationTable.RESCHEDULE_CAST, 1))
                .event(story.finishOf("web", CREATE));
        story.pass(5)
                .event(story.castOf("web", CREATE, second, OperationTable.BUILD_CAST, 2))
                .pass(10);

        assertThat(story.told())
                .as("the only event is the first compute's")
                .containsExactly("opened never-received web");
        assertThat(story.openFindings().get(0).owner()).isEqualTo(second.id());
    }

    @Test
    void aRescheduledBuildThatTheApiShowsBegunOnItsNextComputeIsNotLost() {
        story.event(story.castOf("web", CREATE, COMPUTE, OperationTable.BUILD_CAST, 2));

        assertThat(story.accepted("web", CREATE).recorded("web").pass(60).told())
                .isEmpty();
    }

    @Test
    void aCastToASharedQueueGetsLongerBecauseOneWorkerMayHoldIt() {
        story.probes(CONDUCTOR, Outcome.ANSWERED, 8, 0).shows("web", "building", "scheduling", null, null);
        story.event(story.castOf("web", CREATE, CONDUCTOR, "schedule_and_build_instances", 0));
        assertThat(story.pass(29).told()).isEmpty();
        assertThat(story.pass(6).open()).containsExactly(LOST);
    }

    @ParameterizedTest
    @CsvSource({"1, false", "2, true"})
    void aWorkerThatTheBrokerHasDroppedMayStillHoldIt(int workers, boolean mayGoOn) {
        story.probes(CONDUCTOR, Outcome.ANSWERED, workers, 0)
                .pass(1)
                .shows("web", "building", "scheduling", null, null);
        story.event(story.castOf("web", CREATE, CONDUCTOR, "schedule_and_build_instances", 0));
        assertThat(story.probes(CONDUCTOR, Outcome.ANSWERED).pass(35).open()).containsExactly(LOST);
        assertThat(story.openFindings().get(0).details().containsKey(Finding.MAY_GO_ON))
                .isEqualTo(mayGoOn);
    }

    static Stream<Arguments> ends() {
        return Stream.of(
                doubt("the cast turns up", story -> story.begun("web", STOP)),
                doubt(
                        "someone resets the server",
                        story -> story.event(story.updateOf("web", "req-reset", "active", null, "powering-off"))),
                doubt("the same, unnotified", story -> story.shows("web", "active", null, "compute-1", null)),
                doubt("a delete takes over", story -> story.underWay("web", DELETE)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("ends")
    void isResolvedWhen(String name, Consumer<Story> end) {
        end.accept(story.cast("web", STOP).pass(5));
        assertThat(story.pass(7).told()).containsExactly("opened " + LOST, "resolved " + LOST);
    }

    @Test
    void aDeleteThatTheUserRepeatsChangesNothing() {
        story.cast("web", DELETE);
        IntStream.range(0, 1000)
                .forEach(i -> story.pass(1).event(story.updateOf("web", "req-" + i, "active", "deleting", "deleting")));
        assertThat(story.told()).containsExactly("opened " + LOST);
        assertThat(((Track) story.stored.get("track/web")).requests()).hasSizeLessThan(20);
        assertThat(story.openFindings().get(0).requestId()).isEqualTo(Story.requestId("web", DELETE));
    }
}
