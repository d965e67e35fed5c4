package org.tiercel.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.awaitility.Awaitility.await;
import static org.tiercel.alerts.Samples.at;
import static org.tiercel.alerts.Samples.finding;
import static org.tiercel.alerts.Samples.proposal;
import static org.tiercel.core.FindingChange.Change.OPENED;
import static org.tiercel.core.FindingChange.Change.RESOLVED;
import static org.tiercel.core.FindingChange.Change.UPDATED;

import com.standardwebhooks.Webhook;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.alerts.FakeReceiver.Post;
import org.tiercel.bus.Json;
import org.tiercel.bus.Topic;
import org.tiercel.core.Finding;
import org.tiercel.core.repair.RepairRecord.State;

class WebhooksTest extends Delivering {
    @Test
    void signsWhatItSends() throws Exception {
        start();
        topics.publish(OPENED, finding("f-1", 1));
        awaitTheEnd();

        Post post = receiver.posts.get(0);
        assertThatCode(() -> new Webhook(FakeReceiver.SECRET)
                        .verify(post.body(), post.headers().map()))
                .doesNotThrowAnyException();
        assertThat(post.json().get("timestamp").asText()).isEqualTo("2026-12-25T10:15:01.000Z");
        assertThat(Json.MAPPER.treeToValue(post.json().get("data"), Finding.class))
                .isEqualTo(finding("f-1", 1));
        assertThat(post.uri()).hasToString("/hook?token=t0");
    }

    @Test
    void sendsEachEventOnceAndNothingElse() throws IOException {
        start();
        var repair = proposal("r-1", 2);
        topics.publish(OPENED, finding("f-1", 1));
        topics.publish(OPENED, finding("f-1", 1));
        topics.publish(UPDATED, finding("f-2", 1));
        topics.append(Topic.FINDINGS, "f-3", "damaged".getBytes(UTF_8));
        topics.append(Topic.FINDINGS, "f-4", null);
        awaitTheEnd();
        topics.publish(repair);
        topics.publish(repair.approved(at(3)));
        topics.publish(repair.with(State.RUNNING, "", at(4)));
        topics.publish(repair.with(State.FAILED, "", at(5)));
        topics.publish(repair.with(State.FAILED, "", at(6)));
        topics.publish(repair.with(State.VERIFIED, "", at(7)));
        topics.publish(proposal("r-2", 8).with(State.SKIPPED, "", at(8)));
        topics.publish(proposal("r-3", 8).with(State.REJECTED, "", at(8)));
        awaitTheEnd();
        topics.publish(RESOLVED, finding("f-1", 1).resolved(at(9), "it stopped"));
        awaitTheEnd();

        assertThat(receiver.gists())
                .containsExactly(
                        "finding.opened f-1",
                        "repair.proposed r-1",
                        "repair.failed r-1",
                        "repair.failed r-1",
                        "repair.verified r-1",
                        "finding.resolved f-1");
        assertThat(receiver.posts).map(Post::id).doesNotHaveDuplicates();
    }

    @Test
    void tellsOfARepairThatComesBackForApproval() throws IOException {
        start();
        topics.publish(proposal("r-1", 1));
        topics.publish(proposal("r-1", 1).with(State.RUNNING, "", at(2)));
        topics.publish(proposal("r-1", 1).with(State.PROPOSED, "needs approval", at(3)));
        awaitTheEnd();

        assertThat(receiver.gists()).containsExactly("repair.proposed r-1", "repair.proposed r-1");
    }

    @Test
    void putsAFindingBeforeItsRepair() throws IOException {
        topics.publish(proposal("r-1", 2));
        topics.publish(OPENED, finding("f-1", 1));
        topics.publish(OPENED, finding("f-2", 3));
        start();
        awaitTheEnd();

        assertThat(receiver.gists()).containsExactly("finding.opened f-1", "repair.proposed r-1", "finding.opened f-2");
    }

    @Test
    void aNewTargetGetsWhatIsOpenAndThenEverything() throws IOException {
        topics.publish(OPENED, finding("f-old", 1));
        topics.publish(OPENED, finding("f-open", 2));
        topics.publish(UPDATED, finding("f-open", 2));
        topics.publish(UPDATED, finding("f-ancient", 0));
        topics.publish(RESOLVED, finding("f-old", 1).resolved(at(3), "gone"));
        topics.publish(proposal("r-old", 1));
        topics.publish(proposal("r-old", 1).with(State.VERIFIED, "", at(2)));
        start();
        topics.publish(OPENED, finding("f-new", 4));
        topics.publish(RESOLVED, finding("f-new", 4).resolved(at(5), "gone"));
        awaitTheEnd();

        assertThat(receiver.gists())
                .containsExactly(
                        "finding.opened f-open",
                        "finding.opened f-ancient",
                        "finding.opened f-new",
                        "finding.resolved f-new");
    }

    @Test
    void aRestartBeforeTheFirstDeliveryLosesNothing() throws IOException {
        topics.publish(OPENED, finding("f-open", 1));
        topics.publish(RESOLVED, finding("f-old", 0).resolved(at(2), "gone"));
        receiver.status = 503;
        start();
        topics.publish(OPENED, finding("f-new", 3));
        topics.publish(RESOLVED, finding("f-new", 3).resolved(at(4), "gone"));
        await().until(() -> outcomes.size() >= 2);
        webhooks.close();
        receiver.status = 200;
        start();
        awaitTheEnd();

        assertThat(receiver.gists().stream().distinct())
                .containsExactly("finding.opened f-open", "finding.opened f-new", "finding.resolved f-new");
        assertThat(receiver.posts.stream().map(Post::id).distinct()).hasSize(3);
        assertThat(outcomes).filteredOn("delivered"::equals).hasSize(3);
    }

    @Test
    void goesOnAfterARestartFromWhereItWas() throws IOException {
        start();
        topics.publish(OPENED, finding("f-1", 1));
        awaitTheEnd();
        webhooks.close();
        topics.publish(RESOLVED, finding("f-1", 1).resolved(at(2), "gone"));
        start();
        awaitTheEnd();

        assertThat(receiver.gists()).containsExactly("finding.opened f-1", "finding.resolved f-1");
    }

    @ParameterizedTest
    @ValueSource(ints = {307, 408, 429, 500, 503})
    void retriesInOrderAndFollowsNoRedirect(int status) throws IOException {
        receiver.script.addAll(Collections.nCopies(5, FakeReceiver.answer(status, "Location", "/elsewhere")));
        start();
        topics.publish(OPENED, finding("f-1", 1));
        topics.publish(OPENED, finding("f-2", 2));
        awaitTheEnd();

        assertThat(receiver.posts)
                .hasSize(7)
                .allMatch(post -> post.uri().getPath().equals("/hook"));
        assertThat(receiver.gists().subList(0, 6)).containsOnly("finding.opened f-1");
        assertThat(outcomes)
                .containsExactly("retried", "retried", "retried", "retried", "retried", "delivered", "delivered");
    }

    @Test
    void dropsAMessageThatIsRejectedAgainAndAgain() throws IOException {
        receiver.script.addAll(Collections.nCopies(3, FakeReceiver.answer(422)));
        start();
        topics.publish(OPENED, finding("f-1", 1));
        topics.publish(OPENED, finding("f-2", 2));
        awaitTheEnd();

        assertThat(outcomes).containsExactly("retried", "retried", "dropped", "delivered");
        assertThat(receiver.gists()).endsWith("finding.opened f-1", "finding.opened f-2");
    }

    @Test
    void givesUpInTheEnd() throws IOException {
        receiver.status = 500;
        start(
                new RetryPolicy(
                        QUICK.exchange(),
                        QUICK.firstPause(),
                        QUICK.longestPause(),
                        3,
                        Duration.ofMillis(100),
                        QUICK.remindEvery()),
                receiver.target());
        topics.publish(OPENED, finding("f-1", 1));
        awaitTheEnd();

        assertThat(outcomes).endsWith("dropped");
    }

    @Test
    void aSilentReceiverDelaysNoOther() throws IOException {
        try (var silent = new FakeReceiver()) {
            silent.script.add(exchange -> {});
            start(QUICK, silent.target(), receiver.target(), receiver.target());
            topics.publish(OPENED, finding("f-1", 1));
            await().until(() -> silent.posts.size() == 1);
            topics.publish(OPENED, finding("f-2", 2));
            awaitTheEnd();

            assertThat(receiver.gists()).containsExactly("finding.opened f-1", "finding.opened f-2");
            assertThat(topics.offsets(silent.target().group()).values())
                    .hasSize(2)
                    .allMatch(stored -> stored.offset() == 0);
        }
    }

    @Test
    void aTopicThatWasMadeAnewIsAllNews() throws IOException {
        topics.offsets(receiver.target().group())
                .put(FakeTopics.KAFKA.partition(Topic.FINDINGS), new OffsetAndMetadata(6000, "5000"));
        topics.publish(OPENED, finding("f-1", 1));
        start();
        awaitTheEnd();

        assertThat(receiver.gists()).containsExactly("finding.opened f-1");
    }

    @Test
    void postsNothingWhileItsLeaseMayHaveRunOut() throws Exception {
        var asked = new AtomicInteger();
        entitled = () -> asked.incrementAndGet() < 0;
        start();
        topics.publish(OPENED, finding("f-1", 1));
        await().until(() -> asked.get() > 3);
        assertThat(receiver.posts).isEmpty();

        entitled = () -> true;
        awaitTheEnd();
        assertThat(receiver.posts).hasSize(1);
    }
}
