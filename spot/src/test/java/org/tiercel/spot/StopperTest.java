package org.tiercel.spot;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.Finding;
import org.tiercel.core.cloud.CloudException.Outcome;
import org.tiercel.core.spot.SpotChange;

class StopperTest {
    private final Bazaar market = new Bazaar();
    private final FakeNova nova = market.nova;

    @Test
    void atItsStopPriceAServerIsSnapshottedAndOnlyThenStopped() {
        nova.imageStatus = "saving";
        ask("s");
        market.price("0.082");
        market.lead().pass(20);
        assertThat(calls()).isEmpty();

        market.price("0.083");
        market.pass(600);
        assertThat(calls()).containsExactly("snapshot s");

        nova.imageStatus = "active";
        market.pass(15);
        assertThat(calls()).containsExactly("snapshot s", "stop s");
        assertThat(nova.metadata("s").get("tiercel:snapshot").asText()).isEqualTo("image-s");
        assertThat(market.news).map(SpotChange::type).containsOnlyOnce(SpotChange.Type.STOPPED);
        assertThat(market.findings).isEmpty();
    }

    @Test
    void anOwnerWhoStartsItAgainIsLeftAloneUntilThePriceHasBeenLower() {
        reach();
        nova.power("s", true);
        market.lead().pass(60);
        for (String bid : List.of("0,078", "0.078")) {
            market.bid("s", bid);
            market.pass(20);
        }
        for (String stopPrice : List.of("0,083", "0.083", "", "0.083")) {
            nova.metadata("s").put(Listed.STOP_PRICE, stopPrice);
            market.pass(20);
        }
        assertThat(calls()).hasSize(2);

        market.price("0.08");
        market.pass(5);
        market.price("0.084");
        market.pass(10);
        assertThat(calls()).hasSize(4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"price", "stop price", "bid"})
    void itIsNotStoppedIfItsGroundGoesDuringTheSnapshot(String ground) {
        nova.imageStatus = "saving";
        reach();

        if (ground.equals("price")) {
            market.price("0.08");
        } else {
            nova.metadata("s").remove("tiercel:" + ground.replace(' ', '-'));
        }
        nova.imageStatus = "active";
        market.pass(60);

        assertThat(calls()).containsExactly("snapshot s");
    }

    @ParameterizedTest
    @ValueSource(strings = {"locked", "busy", "paused", "host down", "malformed", "no Kafka", "no price"})
    void nothingIsBegunWhile(String obstacle) {
        ask("s");
        if (obstacle.equals("no price")) {
            nova.metadata("s").put("tiercel:stop-price", "0.076");
        }
        market.lead().pass(3);
        // None of these is announced: the read before the call must find them.
        switch (obstacle) {
            case "locked" -> nova.rows.get("s").put("locked", true);
            case "busy" -> nova.rows.get("s").put("OS-EXT-STS:task_state", "rebooting");
            case "paused" -> market.paused = true;
            case "host down" -> {
                nova.lostHosts.add("c1");
                market.pass(10);
            }
            case "malformed" -> nova.metadata("s").put("tiercel:stop-price", "0,083");
            default -> market.kafkaDown = obstacle.equals("no Kafka");
        }
        if (!obstacle.equals("no price")) {
            market.price("0.084");
        }
        market.pass(60);

        assertThat(calls()).isEmpty();
    }

    @Test
    void aFailedSnapshotIsAFindingAndNoStop() {
        nova.imageStatus = null;
        reach();
        market.pass(600);

        assertThat(calls()).containsExactly("snapshot s");
        assertThat(market.open()).map(Finding::cause).containsExactly("its snapshot is deleted, so it was not stopped");
        assertThat(market.news).map(SpotChange::type).containsOnlyOnce(SpotChange.Type.STOP_FAILED);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSnapshotOfUnknownOutcomeIsLookedForAndNeverRepeated(boolean made) {
        nova.failure = Outcome.UNKNOWN;
        nova.effective = made;
        ask("s");
        market.price("0.083");
        market.lead().pass(3);

        market.lead().pass(600);

        assertThat(calls()).isEqualTo(made ? List.of("snapshot s", "stop s") : List.of("snapshot s"));
        assertThat(market.open()).hasSize(made ? 0 : 1);
    }

    @Test
    void noStopFollowsASnapshotOfLongAgo() {
        nova.imageStatus = "saving";
        reach();
        market.kill();
        nova.imageStatus = "active";
        market.now = market.now.plus(Duration.ofDays(2));

        market.lead().pass(60);

        assertThat(calls()).containsExactly("snapshot s");
        assertThat(market.open()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"3, true", "7, false", "300, false", "-60, true"})
    void aNewLeaderStopsAServerOnlyIfItsSnapshotHasJustEnded(int minutesAgo, boolean stops) {
        nova.imageStatus = "saving";
        reach();
        market.kill();
        market.now = market.now.plus(Duration.ofHours(5));
        nova.imageStatus = "active";
        nova.imageChangedAt = market.now.minus(Duration.ofMinutes(minutesAgo));

        market.lead().pass(60);

        assertThat(calls()).isEqualTo(stops ? List.of("snapshot s", "stop s") : List.of("snapshot s"));
        assertThat(market.open()).hasSize(stops ? 0 : 1);
    }

    @Test
    void noStopFollowsASnapshotWhoseAnswerWasLostLongAgo() {
        nova.failure = Outcome.UNKNOWN;
        nova.effective = true;
        ask("s");
        market.price("0.083");
        market.lead();
        while (calls().isEmpty() && market.now.isBefore(Bazaar.START.plusSeconds(60))) {
            market.pass(Bazaar.STEP);
        }
        market.kill();
        market.now = market.now.plus(Duration.ofDays(2));

        market.lead().pass(60);

        assertThat(calls()).containsExactly("snapshot s");
    }

    @Test
    void aCallThatWasNeverSentIsMadeAgain() {
        nova.failure = Outcome.NOT_SENT;

        reach();

        assertThat(calls()).containsExactly("snapshot s", "snapshot s", "stop s");
    }

    @Test
    void aServerOnAVolumeIsOnlyStoppedAndAStopOfUnknownOutcomeIsNotRepeated() {
        ask("s");
        nova.rows.get("s").put("image", "");
        nova.failure = Outcome.UNKNOWN;
        market.price("0.083");

        market.lead().pass(600);

        assertThat(calls()).containsExactly("stop s");
        assertThat(market.open()).map(Finding::reason).containsExactly(Finding.Reason.STOP_FAILED);
    }

    @Test
    void onlyAFewAreSnapshottedAtOnceAndNoProjectTakesEveryTurn() {
        nova.imageStatus = "saving";
        IntStream.range(0, 12).forEach(number -> {
            ask("s" + number);
            nova.rows.get("s" + number).put("tenant_id", number < 9 ? "p-1" : "p-" + number);
        });
        market.price("0.083");
        market.lead().pass(60);
        assertThat(calls())
                .containsExactly("snapshot s0", "snapshot s1", "snapshot s9", "snapshot s10", "snapshot s11");

        nova.imageStatus = "active";
        market.pass(60);
        assertThat(calls()).hasSize(24).doesNotHaveDuplicates();
    }

    @Test
    void aServerThatIsLockedAfterItsSnapshotIsSoonGivenUpAndHoldsUpNoOther() {
        nova.imageStatus = "saving";
        List.of("a", "b", "c").forEach(this::ask);
        market.price("0.083");
        market.lead().pass(5);
        List.of("a", "b").forEach(id -> nova.rows.get(id).put("locked", true));
        nova.imageStatus = "active";
        market.pass(600);
        List.of("a", "b").forEach(id -> nova.rows.get(id).put("locked", false));
        market.pass(60);

        assertThat(calls()).containsExactly("snapshot a", "snapshot b", "snapshot c", "stop c");
        assertThat(market.open()).hasSize(2);
    }

    private void ask(String id) {
        market.bid(id, "0.077");
        nova.metadata(id).put("tiercel:stop-price", "0.083");
    }

    private void reach() {
        ask("s");
        market.price("0.083");
        market.lead().pass(15);
    }

    private List<String> calls() {
        return nova.changes.stream()
                .filter(call -> !call.startsWith("metadata"))
                .toList();
    }
}
