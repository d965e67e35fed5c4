package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.tiercel.core.Event;
import org.tiercel.core.Event.Probe.Outcome;
import org.tiercel.core.Finding;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Operation;
import org.tiercel.core.RequestTrace;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;

/** Every row of the table, stopped at every hop. A build has tests of its own. */
class OperationsTest {
    static Stream<Operation> operations() {
        return Stream.of(Operation.values()).filter(each -> !each.isOfVolume() && each != Operation.CREATE);
    }

    private static Stream<Arguments> hops(Predicate<Hop> test) {
        return operations().flatMap(operation -> {
            var hops = OperationTable.of(operation).hops();
            return IntStream.range(0, hops.size())
                    .filter(hop -> test.test(hops.get(hop)))
                    .mapToObj(hop -> Arguments.of(operation, hop));
        });
    }

    static Stream<Arguments> casts() {
        return hops(hop -> !hop.casts().isEmpty());
    }

    static Stream<Arguments> computes() {
        return hops(Hop::onCompute);
    }

    static Stream<Arguments> all() {
        return hops(hop -> true);
    }

    @ParameterizedTest
    @MethodSource("casts")
    void aCastThatIsNeverBegunIsLost(Operation operation, int hop) {
        var journey = new Journey(operation).castTo(hop);
        journey.story.pass(12);

        assertThat(journey.findings()).singleElement().satisfies(finding -> {
            assertThat(finding.reason()).isEqualTo(Reason.NEVER_RECEIVED);
            assertThat(finding.operation()).isEqualTo(operation);
            assertThat(finding.owner()).isEqualTo(journey.receiver(hop).id());
            assertThat(finding.details())
                    .containsEntry("cast", journey.row.hops().get(hop).casts().get(0));
            assertThat(finding.commands()).isNotEmpty().allMatch(command -> command.contains(Journey.SERVER));
        });
    }

    @ParameterizedTest
    @MethodSource("casts")
    void aCastThatWaitsInItsQueueIsNotLost(Operation operation, int hop) {
        var journey = new Journey(operation);
        journey.story.probes(journey.receiver(hop), Outcome.UNANSWERED, 1, 1).pass(1);
        journey.castTo(hop).story.pass(50);

        assertThat(journey.findings()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("all")
    void anOwnerThatLivesIsOnlySlow(Operation operation, int hop) {
        var journey = new Journey(operation).begunAt(hop);
        journey.story.pass(100);
        assertThat(journey.findings()).isEmpty();

        journey.story.pass((int) Limits.DEFAULT.slowAfter(operation).toSeconds());
        assertThat(journey.findings()).singleElement().satisfies(finding -> {
            assertThat(finding.reason()).isEqualTo(Reason.OVERDUE);
            assertThat(finding.commands()).noneMatch(command -> command.contains("--state"));
        });
    }

    @ParameterizedTest
    @MethodSource("computes")
    void theDeathOfTheComputeAtWorkLeavesItStuck(Operation operation, int hop) {
        var journey = new Journey(operation).begunAt(hop);
        journey.dies(journey.receiver(hop));

        assertThat(journey.findings()).singleElement().satisfies(finding -> {
            assertThat(finding.reason()).isEqualTo(Reason.OWNER_DOWN);
            assertThat(finding.operation()).isEqualTo(operation);
            assertThat(finding.owner()).isEqualTo(journey.receiver(hop).id());
        });
    }

    @ParameterizedTest
    @MethodSource("operations")
    void oneThatFinishesRaisesNothing(Operation operation) {
        var journey = new Journey(operation).finished();
        journey.story.pass(130);

        assertThat(journey.findings()).isEmpty();
        assertThat(journey.story.traces.values())
                .extracting(RequestTrace::state)
                .containsExactly(RequestTrace.State.ENDED);
    }

    @Test
    void anEvacuationDoesNotDependOnTheDeadHostThatItLeaves() {
        var journey = new Journey(Operation.EVACUATE).begunAt(1);
        journey.story.list(Journey.SERVER);
        journey.dies(Story.COMPUTE).pass(60);

        assertThat(journey.findings()).isEmpty();
    }

    @Test
    void anEvacuationKnownOnlyFromTheApiIsNotBlamedOnThatHostEither() {
        var journey = new Journey(Operation.EVACUATE);
        journey.story.list(Journey.SERVER);
        journey.dies(Story.COMPUTE).pass(60);

        assertThat(journey.findings())
                .extracting(Finding::reason, Finding::owner)
                .containsExactly(tuple(Reason.OVERDUE, null));
    }

    @Test
    void aComputeThatHasHandedAResizeOnMayDie() {
        var journey = new Journey(Operation.RESIZE).begunAt(2);
        journey.dies(journey.receiver(1));

        assertThat(journey.findings()).isEmpty();
    }

    @Test
    void soMayOneWhoseCastToTheNextWasNotSeen() {
        var journey = new Journey(Operation.RESIZE).begunAt(1).returned(1);
        journey.dies(journey.receiver(1));

        assertThat(journey.findings()).extracting(Finding::kind).doesNotContain(Finding.Kind.STUCK_REQUEST);
    }

    @Test
    void aLiveMigrationOutlivesItsHandlerAndGetsNoPromiseOfARepair() {
        var journey = new Journey(Operation.LIVE_MIGRATE).begunAt(1).returned(1);
        journey.dies(journey.receiver(1));

        assertThat(journey.findings()).singleElement().satisfies(finding -> {
            assertThat(finding.advice()).contains("No reset is safe");
            assertThat(finding.commands()).anyMatch(command -> command.startsWith("virsh domstate web"));
        });
    }

    @Test
    void theStopThatEndsARebuildIsNoRequestOfItsOwn() {
        var journey = new Journey(Operation.REBUILD).begunAt(1);
        var story = journey.story;
        story.event(story.updateOf(
                        Journey.SERVER,
                        Story.requestId(Journey.SERVER, Operation.REBUILD),
                        "active",
                        "powering-off",
                        "rebuild_spawning"))
                .pass(1);

        assertThat(story.traces.values()).extracting(RequestTrace::operation).containsExactly(Operation.REBUILD);
    }

    @Test
    void aPortThatNovaRefusedToAttachIsNoRequest() {
        var journey = new Journey(Operation.ATTACH_INTERFACE);
        journey.story.list(Journey.SERVER).pass(400);

        assertThat(journey.findings()).isEmpty();
    }

    @Test
    void aLostDetachOfAPortIsNotReportedForEver() {
        var journey = new Journey(Operation.DETACH_INTERFACE).castTo(0);

        assertThat(journey.story.pass(10).open()).hasSize(1);
        assertThat(journey.story.pass(4000).open()).isEmpty();
    }

    @Test
    void aRebuildIsLeftForItsComputesRestart() {
        var journey = new Journey(Operation.REBUILD).begunAt(1);
        journey.dies(journey.receiver(1));

        assertThat(journey.findings())
                .singleElement()
                .extracting(Finding::commands)
                .isEqualTo(ByHand.look(Journey.SERVER, Story.requestId(Journey.SERVER, Operation.REBUILD)));
    }

    @ParameterizedTest
    @EnumSource(names = {"SHELVE", "SHELVE_OFFLOAD"})
    void nobodyIsToldToResetAServerWhoseDiskIsInItsImage(Operation operation) {
        var story = new Story().cast("web", operation);
        var step = new ServerAction.Step(OperationTable.of(operation).handlers().get(0), "compute-1", false);
        var action = new ServerAction(
                OperationTable.of(operation).action(),
                Story.requestId("web", operation),
                "project",
                story.now,
                List.of(step));
        story.shows("web", "shelved", "shelving_offloading", "compute-1", action)
                .event(story.receiptOf("web", operation))
                .pass(1)
                .heartbeat("second")
                .pass(30);

        assertThat(story.openFindings()).singleElement().satisfies(finding -> {
            assertThat(finding.reason()).isEqualTo(Reason.OWNER_RESTARTED);
            assertThat(finding.advice()).startsWith("Do not reset it");
            assertThat(finding.commands()).singleElement().asString().startsWith("openstack image list");
        });
    }

    @Test
    void norWhereOnlyTheBusShowsThatAShelveHasComeSoFar() {
        var story = new Story();
        story.event(story.castOf("web", Operation.SHELVE))
                .event(story.receiptOf("web", Operation.SHELVE))
                .event(story.updateOf(
                        "web", Story.requestId("web", Operation.SHELVE), "shelved", "shelving_offloading", "shelving"))
                .heartbeat("second")
                .event(new Event.Probe(story.next(), story.now, Story.COMPUTE, Story.BUS, Outcome.ANSWERED, 1, 0));
        IntStream.rangeClosed(1, 30)
                .forEach(second -> story.event(new Event.Tick(story.now.plusSeconds(second), List.of())));

        assertThat(story.openFindings()).singleElement().satisfies(finding -> {
            assertThat(finding.reason()).isEqualTo(Reason.OWNER_RESTARTED);
            assertThat(finding.commands()).singleElement().asString().startsWith("openstack image list");
        });
    }

    @Test
    void aStoppedServerWhoseConfirmIsLostIsNotCalledActive() {
        var server = new Server(
                "web",
                "web",
                "project",
                "VERIFY_RESIZE",
                "resized",
                null,
                Server.Power.SHUTDOWN,
                "h",
                false,
                Story.START);

        assertThat(ByHand.commands(Operation.CONFIRM_RESIZE, "web", server))
                .noneMatch(command -> command.contains("--state active"))
                .endsWith("openstack server stop web");
    }

    @Test
    void anOffloadThatNovaBeginsItselfIsNotAsOldAsTheShelve() {
        var story = new Story();
        var steps = List.of(
                new ServerAction.Step("compute_shelve_instance", "compute-1", true),
                new ServerAction.Step("compute_shelve_offload_instance", "compute-1", false));
        var shelve = new ServerAction("shelve", "req-old", "project", story.now.minus(Duration.ofDays(1)), steps);
        story.event(story.receiptOf("web", Operation.SHELVE_OFFLOAD))
                .shows("web", "shelved", "shelving_offloading", "compute-1", shelve)
                .list("web")
                .pass(20);

        assertThat(story.open()).isEmpty();
        assertThat(story.traces.values()).extracting(RequestTrace::state).containsExactly(RequestTrace.State.RUNNING);
    }

    @Test
    void aSnapshotsFindingNamesItsImage() {
        var journey = new Journey(Operation.SNAPSHOT);
        var story = journey.story;
        var cast = story.castOf(Journey.SERVER, Operation.SNAPSHOT);
        story.event(new Event.Cast(
                        cast.at(),
                        cast.server(),
                        cast.requestId(),
                        cast.method(),
                        cast.receiver(),
                        Story.BUS,
                        null,
                        0,
                        null,
                        "image-1"))
                .pass(10);

        assertThat(story.openFindings())
                .singleElement()
                .extracting(Finding::details)
                .isEqualTo(Map.of(
                        "image_id", "image-1", "cast", "snapshot_instance", "handler", "compute_snapshot_instance"));
    }
}
