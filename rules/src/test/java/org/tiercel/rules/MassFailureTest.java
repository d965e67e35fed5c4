package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.core.Event.Probe.Outcome;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;

class MassFailureTest {
    private final Story story = new Story();

    private Story lose(int requests) {
        IntStream.range(0, requests).forEach(i -> story.cast("web-" + i, Operation.STOP));
        return story.pass(5);
    }

    @Test
    void manyLostRequestsAreOneFailureThatIsReportedBeforeAnyOfThem() {
        assertThat(lose(20).told()).hasSize(21).startsWith("opened mass-failure cloud");
        assertThat(story.openFindings().get(0).cause()).isEqualTo("all 20 were for nova-compute on compute-1");
        assertThat(story.pass(600).open()).doesNotContain("mass-failure cloud");
    }

    @Test
    void soAreManyThatCanBeProvenOnlyMinutesLater() {
        story.probes(Story.COMPUTE, Outcome.UNBOUND);
        lose(20).pass(11 * 60).probes(Story.COMPUTE, Outcome.ANSWERED).pass(5);
        assertThat(story.open()).hasSize(21).startsWith("mass-failure cloud");
    }

    @Test
    void fewerAreNot() {
        assertThat(lose(19).told()).hasSize(19).doesNotContain("opened mass-failure cloud");
    }

    @Test
    void norAreOldOnesThatAreFoundTogether() {
        IntStream.range(0, 30)
                .forEach(i -> story.accepted("web-" + i, Operation.STOP, Story.START.minusSeconds(3600))
                        .list("web-" + i));
        assertThat(story.pass(5).told()).hasSize(30).doesNotContain("opened mass-failure cloud");
    }

    @Test
    void norAreReceiptsThatComeAMomentLate() {
        IntStream.range(0, 30).forEach(i -> story.cast("web-" + i, Operation.STOP));
        story.pass(2);
        IntStream.range(0, 30).forEach(i -> story.begun("web-" + i, Operation.STOP));
        assertThat(story.pass(30).told()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"5, true, true", "4, true, false", "5, false, false"})
    void manyServicesThatWorkedAndFailedAreOneFailure(int count, boolean worked, boolean mass) {
        var computes = IntStream.range(0, count)
                .mapToObj(i -> ServiceId.compute("host-" + i))
                .toList();
        if (worked) {
            computes.forEach(compute -> story.probes(compute, Outcome.ANSWERED).pass(1));
        }
        computes.forEach(compute -> story.probes(compute, Outcome.UNBOUND));

        assertThat(story.pass(3).open()).hasSize(count + (mass ? 1 : 0));
        assertThat(story.open().contains("mass-failure cloud")).isEqualTo(mass);
    }
}
