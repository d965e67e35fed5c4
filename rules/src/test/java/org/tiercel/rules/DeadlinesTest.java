package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.core.Operation.DELETE;
import static org.tiercel.core.Operation.SNAPSHOT;
import static org.tiercel.core.Operation.START;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Deadline;
import org.tiercel.core.Event;
import org.tiercel.core.Event.Probe.Outcome;
import org.tiercel.core.Finding;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;

class DeadlinesTest {
    private static final List<ServiceId> COMPUTES =
            List.of(Story.COMPUTE, ServiceId.compute("compute-2"), ServiceId.compute("compute-3"));

    private Story story = watching(Learning.DEFAULT);
    private int servers;

    @Test
    void aFastCloudHearsOfASlowRequestSoonerAlsoAfterARestart() {
        teach(START);
        assertThat(story.deadlines.values()).containsExactly(new Deadline(START, "powering-on", 30, 4.001, 180, true));

        story.restartTiercel().underWay("web", START).pass(175);
        assertThat(story.open()).isEmpty();
        assertThat(story.pass(15).openFindings()).singleElement().satisfies(finding -> {
            assertThat(finding.kind()).isEqualTo(Finding.Kind.SLOW_REQUEST);
            assertThat(finding.cause()).contains("usually ends within 4");
        });
    }

    @Test
    void aDeadlineThatTheOperatorSetIsKept() {
        story = watching(new Learning(Set.of(START), Duration.ofMinutes(3), Duration.ofHours(2)));
        teach(START);
        assertThat(story.deadlines.values()).containsExactly(new Deadline(START, "powering-on", 30, 4.001, 300, false));
        assertThat(story.underWay("web", START).pass(290).open()).isEmpty();
    }

    @Test
    void smallDisksDoNotShortenTheTimeForALargeOne() {
        teach(SNAPSHOT);
        assertThat(story.deadlines.values()).singleElement().satisfies(deadline -> {
            assertThat(deadline.usualSeconds()).isEqualTo(4.001);
            assertThat(deadline.deadlineSeconds()).isEqualTo(3600);
        });
    }

    @Test
    void fourHoursOfRequestsThatHangAndThenFinishTeachNothing() {
        teach(START);
        var before = Map.copyOf(story.deadlines);
        for (int i = 0; i < 60; i++) {
            String server = begin(START);
            assertThat(story.pass(240).open()).containsExactly("overdue " + server);
            story.finished(server, START).pass(1);
        }
        assertThat(story.pass(130).deadlines).isEqualTo(before);
    }

    @Test
    void aRequestThatEndsWellIsASample() {
        finish(begin(START));
        assertThat(story.deadlines.values()).containsExactly(new Deadline(START, "powering-on", 1, null, 300, false));
    }

    @Test
    void oneThatFailsJustAfterItsTaskEndedIsNot() {
        String server = begin(START);
        String id = Story.requestId(server, START);
        story.pass(4)
                .event(story.updateOf(server, id, "stopped", null, "powering-on"))
                .pass(2);
        story.event(new Event.Finish(
                story.next(), Event.ServerRef.of(server), id, "compute_start_instance", "first", true));
        assertThat(story.pass(130).deadlines).isEmpty();
    }

    @Test
    void norIsOneWhoseServerWasDeletedMeanwhile() {
        String server = begin(START);
        story.event(story.updateOf(server, Story.requestId(server, DELETE), "deleted", null, null));
        finish(server);
        assertThat(story.deadlines).isEmpty();
    }

    @Test
    void norOneThatSpannedAGap() {
        String server = begin(START);
        story.busReturns().pass(1);
        finish(server);
        assertThat(story.deadlines).isEmpty();
    }

    @Test
    void norOneWhoseOwnerHadFailedUntilAWhileHasPassed() {
        story.probes(Story.COMPUTE, Outcome.UNANSWERED).pass(70);
        assertThat(story.open()).singleElement().asString().endsWith(Story.COMPUTE.id());
        String server = begin(START);
        story.probes(Story.COMPUTE, Outcome.ANSWERED);
        finish(server);
        assertThat(story.open()).isEmpty();
        assertThat(story.deadlines).isEmpty();

        story.pass(300).underWay("web", START);
        finish("web");
        assertThat(story.deadlines).hasSize(1);
    }

    @Test
    void norOneOnAHealthyHostDuringAMassFailure() {
        ServiceId deaf = COMPUTES.get(1);
        for (int i = 0; i < Limits.DEFAULT.massRequests(); i++) {
            story.accepted("lost-" + i, START).event(story.castOf("lost-" + i, START, deaf, "start_instance", 0));
        }
        assertThat(story.pass(15).open()).contains("mass-failure cloud");
        finish(begin(START));
        assertThat(story.deadlines).isEmpty();
    }

    private static Story watching(Learning learning) {
        var usual = Limits.DEFAULT;
        var story = new Story(new Limits(
                usual.slowAfter(), 1, usual.massRequests(), usual.massServices(), usual.maxIntentAge(), learning));
        COMPUTES.forEach(compute -> story.probes(compute, Outcome.ANSWERED));
        return story.pass(5);
    }

    private void teach(Operation operation) {
        for (int i = 0; i < 30; i++) {
            String server = begin(operation);
            story.pass(4).finished(server, operation).pass(130);
        }
    }

    /** On each compute in turn. */
    private String begin(Operation operation) {
        ServiceId compute = COMPUTES.get(servers % COMPUTES.size());
        String server = "server-" + servers++;
        var row = OperationTable.of(operation);
        story.accepted(server, operation)
                .recorded(server)
                .event(story.castOf(server, operation, compute, row.casts().get(0), 0))
                .event(new Event.Receipt(
                        story.next(),
                        Event.ServerRef.of(server),
                        Story.requestId(server, operation),
                        row.handlers().get(0),
                        compute,
                        "first"));
        return server;
    }

    private void finish(String server) {
        story.pass(4).finished(server, START).pass(130);
    }
}
