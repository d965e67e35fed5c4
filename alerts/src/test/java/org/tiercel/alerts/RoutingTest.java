package org.tiercel.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.alerts.Samples.at;
import static org.tiercel.alerts.Samples.finding;
import static org.tiercel.alerts.Samples.proposal;
import static org.tiercel.core.Finding.Kind.LOST_CAST;
import static org.tiercel.core.Finding.Kind.ORPHAN;
import static org.tiercel.core.Finding.Severity.CRITICAL;
import static org.tiercel.core.Finding.Severity.WARNING;
import static org.tiercel.core.FindingChange.Change.OPENED;
import static org.tiercel.core.FindingChange.Change.RESOLVED;
import static org.tiercel.core.FindingChange.Change.UPDATED;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.core.Finding;

class RoutingTest extends Delivering {
    private static final Target.Route URGENT = new Target.Route(Set.of(CRITICAL), Set.of(LOST_CAST));

    @ParameterizedTest
    @CsvSource({"LOST_CAST, CRITICAL, 3", "LOST_CAST, WARNING, 0", "ORPHAN, CRITICAL, 0"})
    void aRepairGoesWhereItsFindingDoes(Finding.Kind kind, Finding.Severity severity, int posts) throws IOException {
        var finding = finding("f-1", 1, kind, severity, "summary");
        start(Target.Format.STANDARD, URGENT);
        synchronized (topics) {
            // More than one poll gives, so that the repair is read first.
            for (int other = 0; other < 10; other++) {
                topics.publish(OPENED, finding("f-other-" + other, 0, ORPHAN, WARNING, "summary"));
            }
            topics.publish(OPENED, finding);
            topics.publish(proposal("r-1", 2));
            topics.publish(RESOLVED, finding.resolved(at(3), "gone"));
        }
        awaitTheEnd();

        assertThat(receiver.gists())
                .isEqualTo(List.of("finding.opened f-1", "repair.proposed r-1", "finding.resolved f-1")
                        .subList(0, posts));
        assertThat(receiver.posts)
                .allMatch(post -> post.headers().allValues("Authorization").equals(List.of("Bearer t1")));
    }

    @Test
    void aFindingThatWorsensIsSentAndIsResolvedEvenAfterItEasesAndTiercelRestarts() throws IOException {
        var mild = finding("f-1", 1, LOST_CAST, WARNING, "summary");
        start(Target.Format.STANDARD, URGENT);
        topics.publish(OPENED, mild);
        topics.publish(UPDATED, finding("f-1", 1));
        topics.publish(UPDATED, mild);
        awaitTheEnd();
        webhooks.close();

        topics.publish(RESOLVED, mild.resolved(at(2), "gone"));
        start(Target.Format.STANDARD, URGENT);
        awaitTheEnd();

        assertThat(receiver.gists()).containsExactly("finding.opened f-1", "finding.resolved f-1");
    }

    @Test
    void aCauseItsEffectsAndTheirRepairsShareAGroup() throws IOException {
        topics.publish(OPENED, finding("f-host", 0));
        topics.publish(OPENED, finding("f-service", 1).causedBy("f-host"));
        topics.publish(OPENED, finding("f-1", 2).causedBy("f-service"));
        topics.publish(proposal("r-1", 3));
        topics.publish(OPENED, finding("f-alone", 4));
        start();
        awaitTheEnd();

        assertThat(receiver.posts)
                .map(post -> post.json().get("group").asText())
                .containsExactly("f-host", "f-host", "f-host", "f-host", "f-alone");
    }
}
