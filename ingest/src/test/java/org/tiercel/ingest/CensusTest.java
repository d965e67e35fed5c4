package org.tiercel.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Report;
import org.tiercel.core.spy.Watched;

class CensusTest {
    private final Census census = new Census();

    private static Report.Beat beat(String run, long logged, int guests, List<String> ids) {
        return new Report.Beat("c1", run, 0, 1000, 0, List.of(), "log", logged, List.of(), guests, ids);
    }

    private void tell(long number, Happening what) {
        census.hear(new Report.Batch("c1", "run", 0, "log", List.of(new Report.Entry(number, 0, what)), false));
    }

    private Map<String, Set<String>> by(Report.Beat last) {
        return census.current(host -> Optional.ofNullable(last));
    }

    @Test
    void followsHappeningsBetweenListsAndIgnoresWhatComesTwiceOrLate() {
        census.hear(beat("run", 4, 1, List.of("a")));
        tell(5, new Happening.GuestStarted("b"));
        tell(6, new Happening.GuestExited("a", Watched.Condition.STOPPED, ""));
        tell(3, new Happening.GuestStarted("a"));
        census.hear(beat("run", 5, 2, List.of("a", "b")));

        assertThat(by(beat("run", 6, 1, null))).isEqualTo(Map.of("c1", Set.of("b")));
    }

    @Test
    void saysNothingOfASpyThatIsSilentRestartedOrHasMoreToTell() {
        census.hear(beat("run", 4, 1, List.of("a")));

        assertThat(by(beat("run", 4, 1, null))).isNotEmpty();
        assertThat(by(null)).isEmpty();
        assertThat(by(beat("other", 4, 1, null))).isEmpty();
        assertThat(by(beat("run", 5, 1, null))).isEmpty();
        assertThat(by(beat("run", 4, 2, null))).isEmpty();
        tell(5, new Happening.Dropped(3));
        assertThat(by(beat("run", 5, 1, null))).isEmpty();
    }
}
