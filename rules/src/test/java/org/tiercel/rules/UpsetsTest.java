package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.rules.Story.START;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Finding;
import org.tiercel.core.FindingChange;
import org.tiercel.core.Subject;

class UpsetsTest {
    private final Ledger ledger = new Ledger((key, value) -> {});
    private final Upsets upsets = new Upsets(ledger);

    private Finding opens(int second) {
        Instant at = START.plusSeconds(second);
        Finding finding = new Explanation(Finding.Reason.PROCESS_EXITED, "", "", "", List.of())
                .about("f-" + second, new Subject(Subject.Type.SERVICE, "nova-compute:a", "a"), null, List.of(), at);
        upsets.note(new FindingChange(FindingChange.Change.OPENED, at, finding));
        return finding;
    }

    private void ends(Finding finding, int second) {
        Instant at = START.plusSeconds(second);
        upsets.note(new FindingChange(FindingChange.Change.RESOLVED, at, finding.resolved(at, "it is back")));
    }

    private boolean wasCalmFrom(int second) {
        return upsets.wasCalm("a", START.plusSeconds(second), START.plusSeconds(second + 1));
    }

    @Test
    void aHostThatKeepsFailingTakesOneRowAndIsCalmAfterItsLastEnd() {
        for (int second = 0; second < 1000; second += 10) {
            ends(opens(second), second + 10);
        }
        assertThat(ledger.upsets.size()).isOne();
        assertThat(wasCalmFrom(1300)).isFalse();
        assertThat(wasCalmFrom(1301)).isTrue();
    }

    @Test
    void theEndOfOneFindingDoesNotHideAnotherThatIsOpen() {
        opens(0);
        ends(opens(1), 2);
        assertThat(wasCalmFrom(2000)).isFalse();
    }
}
