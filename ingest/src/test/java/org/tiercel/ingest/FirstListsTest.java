package org.tiercel.ingest;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.tiercel.core.spy.Report;

class FirstListsTest {
    private final FirstLists lists = new FirstLists();

    private void beat(String host, int guests, List<String> ids) {
        lists.hear(new Report.Beat(host, "run", 0, 1000, 0, List.of(), "log", 0, List.of(), guests, ids));
    }

    @Test
    void waitsForEachHostThatHasGuests() {
        assertThat(lists.areComplete(ofSeconds(1))).isFalse();
        beat("idle", 0, null);
        beat("busy", 1, null);
        assertThat(lists.areComplete(ofSeconds(30))).isFalse();

        beat("busy", 1, List.of("web"));
        beat("busy", 1, null);
        assertThat(lists.areComplete(ofSeconds(31))).isTrue();
    }

    @Test
    void doesNotWaitForEverForASpyThatFellSilent() {
        beat("busy", 1, null);
        assertThat(lists.areComplete(ofSeconds(65))).isTrue();
    }
}
