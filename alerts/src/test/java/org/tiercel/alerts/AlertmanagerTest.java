package org.tiercel.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.tiercel.alerts.Samples.at;
import static org.tiercel.alerts.Samples.finding;
import static org.tiercel.alerts.Samples.proposal;
import static org.tiercel.core.Finding.Kind.LOST_CAST;
import static org.tiercel.core.Finding.Severity.WARNING;
import static org.tiercel.core.FindingChange.Change.OPENED;
import static org.tiercel.core.FindingChange.Change.RESOLVED;
import static org.tiercel.core.FindingChange.Change.UPDATED;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AlertmanagerTest extends Delivering {
    /** So that an end is in the past, whatever this machine's clock says. */
    private static final int LONG_AGO = -1_000_000_000;

    /** Alertmanager's own rule: the last word on a set of labels stands. */
    private List<String> firing() {
        var alerts = new HashMap<JsonNode, JsonNode>();
        receiver.posts.forEach(post -> post.json().forEach(alert -> alerts.put(alert.get("labels"), alert)));
        return alerts.values().stream()
                .filter(alert -> Instant.parse(alert.get("endsAt").asText()).isAfter(Instant.now()))
                .map(alert -> Stream.of("finding", "severity", "cause")
                        .map(label -> alert.get("labels").get(label).asText())
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    @Test
    void aChangeOfLabelsLeavesNoAlertBehindEvenAcrossARestart() throws IOException {
        var worse = finding("f-1", LONG_AGO).causedBy("f-0");
        start(Target.Format.ALERTMANAGER, Target.Route.ALL);
        topics.publish(OPENED, finding("f-1", LONG_AGO, LOST_CAST, WARNING, "<!channel>"));
        topics.publish(proposal("r-1", 1));
        awaitTheEnd();
        assertThat(firing()).containsExactly("f-1 warning f-1");
        assertThat(receiver.posts.get(0).uri()).hasToString("/hook/api/v2/alerts?token=t0");
        assertThat(receiver.posts.get(0).body()).contains("https://tiercel.example/#/findings/f-1", "‹!channel›");
        webhooks.close();

        topics.publish(UPDATED, worse);
        start(Target.Format.ALERTMANAGER, Target.Route.ALL);
        awaitTheEnd();
        assertThat(firing()).containsExactly("f-1 critical f-0");

        topics.publish(RESOLVED, worse.resolved(at(LONG_AGO + 1), "gone"));
        awaitTheEnd();
        assertThat(firing()).isEmpty();
    }

    @Test
    void whatIsOpenIsSentAgainAndWhatIsResolvedIsNot() throws IOException {
        start(
                new RetryPolicy(
                        QUICK.exchange(),
                        QUICK.firstPause(),
                        QUICK.longestPause(),
                        3,
                        QUICK.giveUpAfter(),
                        Duration.ZERO),
                target(Target.Format.ALERTMANAGER, Target.Route.ALL));
        topics.publish(OPENED, finding("f-1", 1));
        topics.publish(OPENED, finding("f-2", 2));
        topics.publish(RESOLVED, finding("f-2", 2).resolved(at(3), "gone"));
        awaitTheEnd();

        receiver.posts.clear();
        await().until(() -> !receiver.posts.isEmpty());

        assertThat(firing()).containsExactly("f-1 critical f-1");
    }
}
