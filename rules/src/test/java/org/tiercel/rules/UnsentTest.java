package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.core.Operation.RESIZE;
import static org.tiercel.core.Operation.STOP;
import static org.tiercel.rules.Story.COMPUTE;
import static org.tiercel.rules.Story.CONDUCTOR;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.Event.Probe.Outcome;
import org.tiercel.core.Finding;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.spy.Watched;

/** Nova's API sets a task, and gets no further. */
class UnsentTest {
    private static final String UNSENT = "never-sent web";
    private static final String HOST = COMPUTE.place();

    private final Story story = new Story();

    private static ServerAction earlier(String name, boolean finished) {
        var step = new ServerAction.Step("compute_" + name, HOST, finished);
        return new ServerAction(name, "req-earlier", "project", Story.START, List.of(step));
    }

    private Story setsTask(Operation operation, ServerAction latest) {
        String task = OperationTable.of(operation).accepted().get(0);
        return story.shows("web", "active", task, HOST, latest)
                .event(story.updateOf("web", Story.requestId("web", operation), "active", task, null));
    }

    private Story recordsResize() {
        return setsTask(RESIZE, null).accepted("web", RESIZE);
    }

    private Finding found() {
        return story.openFindings().stream()
                .filter(finding -> finding.subject().id().equals("web"))
                .findFirst()
                .orElseThrow();
    }

    private void isOnlySlow() {
        assertThat(story.pass(600).told()).contains("opened overdue web").noneMatch(told -> told.contains("never-"));
    }

    @ParameterizedTest
    @EnumSource(names = {"STOP", "DELETE", "REBOOT", "RESIZE", "SNAPSHOT"})
    void aTaskWithNoAction(Operation operation) {
        assertThat(setsTask(operation, earlier("create", true)).pass(74).open()).doesNotContain(UNSENT);
        assertThat(story.restartTiercel().pass(20).open()).containsExactly(UNSENT);
        assertThat(found().details())
                .isEqualTo(Map.of(
                        "untouched_on", HOST, "last_action", "req-earlier", "asked_at", "2026-01-01T00:01:00.002Z"));
        assertThat(story.pass(600).told()).containsOnlyOnce("opened " + UNSENT);
    }

    @Test
    void oneThatOnlyAListingShowsMayHaveAnApiThatWaitsForTheBroker() {
        story.shows("web", "active", "powering-off", HOST, earlier("create", true))
                .list("web");
        assertThat(story.pass(95).open()).containsExactly(UNSENT);
        assertThat(found().details()).containsKey("may_go_on");
    }

    @Test
    void itResolvesWhenTheTaskGoes() {
        setsTask(STOP, earlier("create", true)).pass(95).shows("web", "active", null, HOST, earlier("create", true));
        assertThat(story.pass(30).told()).endsWith("opened " + UNSENT, "resolved " + UNSENT);
    }

    @Test
    void notOneThatTheApiRecordsOnceItsDatabaseIsBack() {
        setsTask(STOP, earlier("create", true)).apiAnswers = false;
        story.pass(200).apiAnswers = true;
        story.pass(1).underWay("web", STOP);
        assertThat(story.pass(60).told()).noneMatch(told -> told.contains("never-"));
    }

    @Test
    void notOneThatARunningHandlerMayHaveSet() {
        setsTask(STOP, earlier("changePassword", false));
        isOnlySlow();
    }

    @Test
    void notOnTopOfARequestThatNobodyHasBegun() {
        setsTask(Operation.DELETE, new ServerAction("pause", "req-earlier", "project", Story.START, List.of()));
        isOnlySlow();
    }

    @Test
    void notTheOffloadThatAComputeBeginsByItself() {
        story.shows("web", "shelved", "shelving_offloading", HOST, earlier("shelve_instance", true))
                .event(story.updateOf("web", "req-periodic", "shelved", "shelving_offloading", null));
        assertThat(story.pass(80).list("web").pass(10).told()).noneMatch(told -> told.contains("never-"));
    }

    @Test
    void aMoveThatNoConductorGotMayYetBeSent() {
        assertThat(recordsResize().pass(95).open()).containsExactly(UNSENT);
        assertThat(found().details()).isEqualTo(Map.of("untouched_on", HOST, "may_go_on", "true"));
        assertThat(found().commands()).containsExactly("openstack server set --state active web");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void unlessTheApiCrashedJustThen(boolean justThen) {
        story.spySees(ServiceId.API, Watched.Condition.RUNNING);
        story.pass(5);
        recordsResize().pass(justThen ? 0 : 30);
        story.spySees(ServiceId.API, Watched.Condition.CRASHED);
        assertThat(story.pass(95).open()).contains(UNSENT);
        assertThat(found().details().containsKey("may_go_on")).isNotEqualTo(justThen);
    }

    @ParameterizedTest
    @EnumSource(names = {"NO_CONSUMER", "UNANSWERED"})
    void notAMoveThatMayWaitForItsConductor(Outcome outcome) {
        recordsResize().probes(CONDUCTOR, outcome);
        isOnlySlow();
    }

    @Test
    void notWhileTheApiMayBeWaitingForTheBroker() {
        recordsResize().busFails().pass(200).busReturns();
        assertThat(story.pass(40).told()).noneMatch(told -> told.contains("never-"));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aMoveWhoseCastToTheConductorWasLostHasTouchedNothing(int workers) {
        story.probes(CONDUCTOR, Outcome.ANSWERED, workers, 0);
        recordsResize().event(story.castOf("web", RESIZE, CONDUCTOR, "migrate_server", 0));
        assertThat(story.pass(40).open()).containsExactly("never-received web");
        assertThat(found().details()).containsEntry("untouched_on", HOST);
        assertThat(found().details().containsKey("may_go_on")).isEqualTo(workers > 1);
    }

    @Test
    void notSoOneThatTheConductorHadPassedOn() {
        recordsResize().event(story.castOf("web", RESIZE, COMPUTE, "prep_resize", 1));
        assertThat(story.pass(10).open()).containsExactly("never-received web");
        assertThat(found().details()).doesNotContainKey("untouched_on");
    }
}
