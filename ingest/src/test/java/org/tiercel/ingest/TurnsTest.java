package org.tiercel.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.tiercel.core.ServiceId;

class TurnsTest {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    private final Roster roster = new Roster();
    private final Turns turns = new Turns(roster, Duration.ofSeconds(5));

    @Test
    void aWellServiceWaitsForItsTurnAndAFailingOneIsTriedThreeTimesMore() {
        roster.mention(ServiceId.compute("well"));
        roster.mention(ServiceId.compute("ill"));
        assertThat(probeAt(0, "ill")).containsExactlyInAnyOrder("well", "ill");

        for (int second = 1; second <= 3; second++) {
            assertThat(probeAt(second, "ill")).containsExactly("ill");
        }
        assertThat(probeAt(4, "ill")).isEmpty();
        assertThat(probeAt(6, "ill")).containsExactly("well");
        assertThat(probeAt(9)).containsExactly("ill");
        assertThat(turns.failures(ServiceId.compute("ill"))).isZero();
    }

    @Test
    void whatIsUrgentGoesAheadOfThoseThatHaveWaitedLonger() {
        var hosts = List.of("oldest", "old", "failing", "asked");
        for (int second = 0; second < hosts.size(); second++) {
            roster.mention(ServiceId.compute(hosts.get(second)));
            probeAt(second, "failing");
        }
        roster.mention(ServiceId.compute("new"));
        roster.ask(ServiceId.compute("asked"));

        assertThat(probeAt(60)).containsExactly("asked", "failing", "new", "oldest", "old");
    }

    @Test
    void theConductorDoesNotWaitBehindTheComputes() {
        roster.mention(ServiceId.compute("old"));
        probeAt(0);
        roster.mention(ServiceId.conductor("bus"));
        probeAt(1);
        roster.mention(ServiceId.compute("new"));

        assertThat(probeAt(60)).containsExactly("bus", "new", "old");
    }

    @Test
    void oneThatIsUnderWayOrForgottenHasNoTurn() {
        var compute = ServiceId.compute("c1");
        roster.mention(compute);
        assertThat(turns.next(START, service -> false)).isEmpty();
        assertThat(turns.next(START, service -> true)).contains(compute);

        roster.services().remove(compute);
        assertThat(turns.next(START, service -> true)).isEmpty();
    }

    private List<String> probeAt(int second, String... failing) {
        Instant now = START.plusSeconds(second);
        var probed = new ArrayList<String>();
        for (var next = turns.next(now, any -> true); next.isPresent(); next = turns.next(now, any -> true)) {
            turns.begin(next.get(), now);
            turns.end(next.get(), !Set.of(failing).contains(next.get().place()));
            probed.add(next.get().place());
        }
        return probed;
    }
}
