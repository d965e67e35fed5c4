package org.tiercel.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.alerts.Samples.at;
import static org.tiercel.alerts.Samples.finding;
import static org.tiercel.alerts.Samples.proposal;
import static org.tiercel.core.Finding.Kind.LOST_CAST;
import static org.tiercel.core.Finding.Severity.CRITICAL;
import static org.tiercel.core.Finding.Severity.WARNING;
import static org.tiercel.core.FindingChange.Change.OPENED;
import static org.tiercel.core.FindingChange.Change.RESOLVED;
import static org.tiercel.core.FindingChange.Change.UPDATED;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class SlackTest extends Delivering {
    @Test
    void anIncidentIsOneMessageAndItsResolutionAnother() throws IOException {
        var cause = finding("f-0", 0, LOST_CAST, CRITICAL, "compute-1 is down");
        topics.publish(OPENED, cause);
        for (int effect = 1; effect <= 40; effect++) {
            topics.publish(OPENED, finding("f-" + effect, effect).causedBy("f-0"));
        }
        topics.publish(proposal("r-1", 50));
        start(Target.Format.SLACK, Target.Route.ALL);
        awaitTheEnd();
        topics.publish(RESOLVED, cause.resolved(at(60), "it answers"));
        awaitTheEnd();

        assertThat(receiver.posts).hasSize(2);
        JsonNode blocks = receiver.posts.get(0).json().get("blocks");
        assertThat(blocks).hasSize(2);
        assertThat(blocks.at("/0/text/text").asText())
                .startsWith("🔴 Critical: compute-1 is down: cause\n✋ Proposed for wéb-3")
                .endsWith("and 36 more");
        assertThat(blocks.at("/1/elements/0/text").asText()).contains("/#/findings/f-0|", "/#/repairs/r-1|");
        assertThat(receiver.posts.get(1).json().get("text").asText())
                .isEqualTo("✅ Resolved: compute-1 is down: it answers");
    }

    @Test
    void aStormOfStrangeNamesStaysTextAndWithinSlacksLimits() throws IOException {
        String name = "<!channel> <https://other.example|here>\n" + "x".repeat(5000);
        for (int number = 0; number < 200; number++) {
            topics.publish(OPENED, finding("f-" + number, number, LOST_CAST, CRITICAL, name));
        }
        start(Target.Format.SLACK, Target.Route.ALL);
        awaitTheEnd();

        assertThat(receiver.posts).hasSize(1);
        JsonNode message = receiver.posts.get(0).json();
        assertThat(message.get("text").asText()).contains("&lt;!channel&gt;").doesNotContain("<", "\n");
        assertThat(message.get("blocks")).hasSizeLessThan(50).last().asString().contains("192 more");
        for (JsonNode block : message.get("blocks")) {
            assertThat(block.at("/text/text").asText()).hasSizeLessThan(3000);
            assertThat(block.toString().contains("channel"))
                    .isEqualTo(block.at("/text/type").asText().equals("plain_text"));
        }
    }

    @Test
    void ofAllChangesOnlyATurnForTheWorseIsTold() throws IOException {
        start(Target.Format.SLACK, Target.Route.ALL);
        topics.publish(OPENED, finding("f-1", 1, LOST_CAST, WARNING, "slow"));
        topics.publish(UPDATED, finding("f-1", 1, LOST_CAST, WARNING, "slower"));
        awaitTheEnd();
        topics.publish(UPDATED, finding("f-1", 1, LOST_CAST, CRITICAL, "stuck"));
        awaitTheEnd();

        assertThat(receiver.posts)
                .map(post -> post.json().at("/blocks/0/text/text").asText())
                .containsExactly("🟠 Warning: slow: cause", "🔴 Critical: stuck: cause");
    }
}
