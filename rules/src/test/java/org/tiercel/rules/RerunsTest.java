package org.tiercel.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.core.Event;
import org.tiercel.core.Finding;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.core.spy.Report;

/** What the finding of a resize says of the cast that its compute died with. */
class RerunsTest {
    private final Journey resize = new Journey(Operation.RESIZE);

    /** @param guests null for a host with no spy */
    private Map<String, String> detailsAfterRestartOf(int hop, List<String> guests) {
        ServiceId compute = resize.receiver(hop);
        for (int second = 1; second <= 25; second++) {
            if (guests != null) {
                var beat = new Report.Beat(
                        compute.place(), "run", 1000L * second, 1000, 1, List.of(), "log", 0, List.of(), 0, guests);
                resize.story.event(new Event.Spied(resize.story.next(), beat, false));
            }
            resize.story.pass(1).event(new Event.Heartbeat(resize.story.next(), compute, Story.BUS, "new", null));
        }
        assertThat(resize.findings()).extracting(Finding::reason).containsExactly(Finding.Reason.OWNER_RESTARTED);
        return resize.findings().get(0).details();
    }

    @ParameterizedTest
    @CsvSource({"1, false, prep_resize", "2, false,", "3, false, finish_resize", "3, true,"})
    void itIsNamedOnlyWhereItsHandlerHadOnlyPrepared(int hop, boolean atWork, String cast) {
        if (atWork) {
            resize.begunAt(hop);
        } else {
            resize.receivedAt(hop);
        }
        assertThat(detailsAfterRestartOf(hop, null).get("cast")).isEqualTo(cast);
    }

    @ParameterizedTest
    @CsvSource({"3, db, false", "3, web, true", "3, '', true", "3, , true", "1, , false"})
    void onlyASpyThatSeesGuestsCanTellThatTheRestartStartedNone(int hop, String seen, boolean mayRun) {
        resize.receivedAt(hop);
        List<String> guests = seen == null ? null : seen.isEmpty() ? List.of() : List.of(seen);
        assertThat(detailsAfterRestartOf(hop, guests).containsKey(Finding.GUEST_MAY_RUN))
                .isEqualTo(mayRun);
    }
}
