package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.core.Operation.CREATE;
import static org.tiercel.core.Operation.REBOOT;
import static org.tiercel.core.Operation.STOP;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Event;
import org.tiercel.core.FindingChange;

/** What must not matter: the order and number of events, and a restart of Tiercel. */
class OrderTest {
    /** A build and a reboot that finish, and a stop that is lost. */
    private static List<Event> life(Story story) {
        String build = Story.requestId("web", CREATE);
        String reboot = Story.requestId("web", REBOOT);
        var events = List.<Event>of(
                story.castOf("web", CREATE, Story.CONDUCTOR, "schedule_and_build_instances", 0),
                story.updateOf("web", build, "building", "scheduling", "scheduling"),
                story.castOf("web", CREATE),
                story.receiptOf("web", CREATE),
                story.updateOf("web", build, "building", null, "scheduling"),
                story.updateOf("web", build, "building", "spawning", "networking"),
                story.updateOf("web", build, "active", null, "spawning"),
                story.finishOf("web", CREATE),
                story.updateOf("web", reboot, "active", "rebooting", "rebooting"),
                story.castOf("web", REBOOT),
                story.receiptOf("web", REBOOT),
                story.updateOf("web", reboot, "active", "reboot_started", "reboot_pending"),
                story.updateOf("web", reboot, "active", null, "reboot_started"),
                story.finishOf("web", REBOOT),
                story.updateOf("web", Story.requestId("web", STOP), "active", "powering-off", "powering-off"),
                story.castOf("web", STOP));
        story.accepted("web", STOP);
        return events;
    }

    @Test
    void shuffledAndRepeatedEventsGiveTheSameFindingsAndTraces() {
        var plain = new Story();
        life(plain).forEach(plain::event);
        assertThat(plain.pass(10).told()).containsExactly("opened never-received web");

        for (int seed = 0; seed < 300; seed++) {
            var random = new Random(seed);
            var story = new Story();
            var events = new ArrayList<>(life(story));
            List.copyOf(events).stream().filter(event -> random.nextBoolean()).forEach(events::add);
            Collections.shuffle(events, random);
            events.forEach(story::event);

            assertThat(story.pass(10).changes).as("seed %d", seed).isEqualTo(plain.changes);
            assertThat(story.traces).as("seed %d", seed).isEqualTo(plain.traces);
        }
    }

    @Test
    void anOldRequestThatIsDeliveredAgainDoesNotEndTheLostOne() {
        var story = new Story();
        life(story).forEach(story::event);
        story.pass(1)
                .event(story.castOf("web", REBOOT))
                .event(story.receiptOf("web", REBOOT))
                .event(story.finishOf("web", REBOOT));
        assertThat(story.pass(10).told()).containsExactly("opened never-received web");
    }

    @Test
    void theLedgerAloneCarriesAnInquiryAcrossRestarts() {
        var plain = new Story().cast("web", STOP).pass(20);
        var restarted = new Story().cast("web", STOP);
        IntStream.range(0, 20).forEach(i -> restarted.restartTiercel().pass(1));
        assertThat(restarted.changes).isNotEmpty().isEqualTo(plain.changes);
    }

    @Test
    void anEndedRequestIsForgotten() {
        var story = new Story().underWay("web", STOP).finished("web", STOP).pass(3500);
        assertThat(story.traces).hasSize(1);
        assertThat(story.pass(200).traces).isEmpty();
        assertThat(story.stored.keySet())
                .filteredOn(key -> key.endsWith("/web"))
                .containsExactly("past/web");
        story.now = story.now.plus(Duration.ofDays(1));
        assertThat(story.pass(1).stored.keySet()).noneMatch(key -> key.endsWith("/web"));
    }

    @Test
    void anOpenFindingIsRepeatedDailySoThatItsTopicKeepsIt() {
        var story = new Story().cast("web", STOP).pass(10);
        story.now = story.now.plus(Duration.ofDays(1));
        assertThat(story.pass(1).changes)
                .extracting(FindingChange::change)
                .containsExactly(FindingChange.Change.OPENED, FindingChange.Change.UPDATED);
    }
}
