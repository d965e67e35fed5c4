package org.tiercel.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BudgetTest {
    @Test
    void threadsTogetherGetNoMoreThanItHolds() {
        var budget = new Budget(500, Duration.ofDays(365));

        assertThat(IntStream.range(0, 5000)
                        .parallel()
                        .filter(i -> budget.tryTake())
                        .count())
                .isEqualTo(500);
    }

    @Test
    void whatIsOwedCostsALaterUse() {
        var budget = new Budget(2, Duration.ofDays(365));
        budget.owe();

        assertThat(List.of(budget.tryTake(), budget.tryTake())).containsExactly(true, false);
    }

    @Test
    void halfOfItIsNeverSpare() {
        var budget = new Budget(21, Duration.ofDays(365));

        assertThat(IntStream.range(0, 30).filter(i -> budget.tryTakeSpare())).hasSize(11);
        assertThat(IntStream.range(0, 30).filter(i -> budget.tryTake())).hasSize(10);
        assertThat(new Budget(1, Duration.ofDays(365)).tryTakeSpare()).isTrue();
    }

    @Test
    void fillsAgainWithTime() {
        var budget = new Budget(1, Duration.ofMillis(20));
        assertThat(budget.tryTake()).isTrue();

        await().until(budget::tryTake);
    }

    @Test
    void aWaitForItCanBeInterrupted() throws InterruptedException {
        var budget = new Budget(1, Duration.ofDays(365));
        budget.take();
        Thread.currentThread().interrupt();

        assertThatThrownBy(budget::take).isInstanceOf(InterruptedException.class);
    }
}
